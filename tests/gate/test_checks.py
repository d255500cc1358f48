"""The gate compares each check, so a run cannot pass by checking less."""

import json
import shutil

import pytest

from compilers import llvm_program
from support import DATA, cli, kernel, posix_only, ptx_test, toolkit

VERIFY = "RUN: %ptxas-auto < %s"


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    shutil.copytree(DATA / "gate", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def save(*arguments, release="12.9"):
    done = cli("test", *arguments, "--ptxas", toolkit(release), "--output", "baseline.json")
    assert done.returncode != 2, done.stderr


def gate(*arguments, release="12.9"):
    """The exit status, and each change by its test."""
    options = ("--ptxas", toolkit(release), "--baseline", "baseline.json", "--format=json")
    done = cli("test", *arguments, *options)
    assert done.stdout, done.stderr
    return done.returncode, {each["test"]: each for each in json.loads(done.stdout)["changes"]}


def lost(test, *arguments, **options):
    """The one change, which is lost coverage in `test` and fails the run."""
    status, changes = gate(*arguments, **options)
    assert (status, {name: each["kind"] for name, each in changes.items()}) == (
        1,
        {test: "lost-coverage"},
    )
    return changes[test]


def test_a_test_that_only_runs_filecheck_is_missed(tmp_path):
    test = "filecheck-only/check.ll"
    save("filecheck-only")
    assert "now UNSUPPORTED" in lost(test, "filecheck-only", "--filecheck=none")["detail"]
    (tmp_path / test).unlink()
    assert "no longer exists" in lost(test, "filecheck-only")["detail"]


@pytest.mark.parametrize(
    ("test", "check"),
    [
        ("rejection/reject.ptx", "no longer rejected: not %ptxas-verify -arch=sm_70"),
        ("swap/x.ll", "no longer assembled: llc"),
        pytest.param("wrapped/v.ptx", "no longer assembled: timeout 60", marks=posix_only),
    ],
)
def test_a_check_that_an_upgrade_switches_off_is_named(test, check):
    folder = test.partition("/")[0]
    save(folder)
    change = lost(test, folder, release="13.0")
    assert change["lost_features"] == ["ptxas-sm_70"] and change["notes"][0].startswith(check)
    advice = "sm_70 is gone; -arch=sm_75 under ptxas-sm_75 keeps it running"
    advice += " (`ptxprobe lint --fix --retarget`)"
    assert change["notes"][1:] == [advice] * ("assembled" in check)


def test_a_check_that_needs_llvms_filecheck_is_missed():
    save("guarded-check", "--filecheck", llvm_program("FileCheck"))
    change = lost("guarded-check/x.ll", "guarded-check", "--filecheck=python")
    assert change["detail"] == "matched 1 -> 0; lost filecheck-llvm"


def test_a_new_xfail_is_lost_coverage(tmp_path):
    save("xfail")
    test = tmp_path / "xfail" / "x.ll"
    test.write_text(test.read_text().replace("CHECK: ret;", "CHECK: absent\n; XFAIL: *"))
    assert lost("xfail/x.ll", "xfail")["detail"].startswith("now XFAIL")


@pytest.mark.parametrize("paths", [["glob"], ["glob/arch", "glob/keep.ptx"], ["./glob/arch/../"]])
def test_a_name_does_not_depend_on_how_the_path_was_typed(paths):
    save("glob")
    assert lost("glob/arch/volta.ptx", *paths, release="13.0")["lost_features"] == ["ptxas-sm_70"]


@posix_only
def test_a_failure_of_another_kind_is_new(tmp_path):
    test, arguments = "other-failure/k.test", ("other-failure", "--timeout=2")
    save(*arguments)
    assert gate(*arguments)[0] == 0
    for text, detail in [
        ("RUN: false", "FAIL, was XPASS"),
        ("RUN: sleep 30", "TIMEOUT, was FAIL"),
        ("no line to run", "UNRESOLVED, was FAIL"),
    ]:
        (tmp_path / test).write_text(f"{text}\n")
        status, changes = gate(*arguments)
        assert (status, changes[test]["kind"], changes[test]["detail"]) == (
            1,
            "new-failure",
            detail,
        )
        if text == "RUN: false":
            save(*arguments)


def test_a_crash_is_new_beside_a_refusal_and_the_summary_quotes_each_error(tmp_path):
    crash = (DATA / "ptx" / "crash_mbarrier_unused.ptx").read_text()
    ptx_test(tmp_path / "suite" / "keep.ptx", VERIFY)
    ptx_test(tmp_path / "suite" / "worse.ptx", VERIFY, module=kernel(body="nonsense;"))
    save("suite", release="12.2")
    ptx_test(tmp_path / "suite" / "worse.ptx", VERIFY, module=crash)
    ptx_test(tmp_path / "suite" / "new.ptx", VERIFY, module=kernel(body="mov.u32 absent, 1;"))
    text = cli("test", "suite", "--ptxas", toolkit("12.2"), "--baseline=baseline.json").stdout
    new_failures = text.partition("New failures\n")[2].partition("\n\n")[0]
    assert "worse.ptx on 12.2.140: FAIL by a crash, was FAIL" in new_failures
    assert "SIGSEGV" in new_failures and "error: Arguments mismatch" in new_failures


def test_unrelated_edits_change_nothing_in_the_baseline(tmp_path):
    lines = [VERIFY, "RUN: %ptxas-verify -arch=sm_86 -O1 < %s"]
    ptx_test(tmp_path / "suite" / "a.ptx", *lines)
    save("suite")
    before = (tmp_path / "baseline.json").read_text()
    spaced = [line.replace(" <", "   <") for line in reversed(lines)]
    ptx_test(
        tmp_path / "moved" / "suite" / "a.ptx", "A comment.", *spaced, module=kernel(body="trap;")
    )
    save("moved/suite")
    assert (tmp_path / "baseline.json").read_text() == before
    assert '"kind": "assembled", "command": "%ptxas-verify -arch=sm_86 -O1 < %s"' in before
