"""The bundled config: templates, checked names, counts and odd files."""

import os
import shutil

import pytest

import ptxprobe
from compilers import llvm_program
from support import (
    BUNDLED_CONFIG,
    ROOT,
    cli,
    kernel,
    lit,
    posix_only,
    ptx_test,
    results,
    toolkit,
    write,
)

VERIFY = "RUN: %ptxas-verify -arch=sm_80 < %s"


def test_a_template_runs_once_for_each_sm_that_meets_its_condition(tmp_path):
    directives = ["FOR-EACH: sm if ptxas-ptr32-%{sm}", "RUN: %ptxas-verify -arch=%{sm} < %s"]
    ptx_test(tmp_path / "a.ptx", *directives, module=kernel("%{isa}", "%{sm}", address_size=32))
    status, found = results(tmp_path, "--ptxas", toolkit("12.0"))
    assert status == 0
    assert set(found) == {f"a.ptx@{sm}" for sm in ptxprobe.probe(toolkit("12.0")).ptr32_sms}
    assert {(each["status"], each["assembled"]) for each in found.values()} == {("PASS", 1)}
    status, found = results(tmp_path, "--ptxas", toolkit("13.0"))
    assert (status, found["a.ptx"]["status"]) == (1, "UNSUPPORTED")


@pytest.mark.parametrize(
    ("directives", "said"),
    [
        (["RUN: %if ptxas-sm80 %{ false %}"], "did you mean ptxas-sm_80?"),
        (["REQUIRES: ptxas-isa-8.9", VERIFY], "unknown feature ptxas-isa-8.9"),
        (["REQUIRES: gpu-sm_120a", "RUN: %if pxtas %{ false %}"], "did you mean ptxas?"),
        (["XFAIL: *", "UNSUPPORTED: ptxas-12.7", "RUN: false"], "unknown feature ptxas-12.7"),
        (["FOR-EACH: sm if ptxas-has-wgma-%{sm}", VERIFY], "did you mean ptxas-has-wgmma"),
        (["UNSUPPORTED: *", VERIFY], "UNSUPPORTED list"),
        (["REQUIRES: ptxas-sm{{(}}", VERIFY], "cannot read this test"),
        (["FOR-EACH: gpu", VERIFY], "takes one `FOR-EACH"),
        (["FOR-EACH: sm if &&", VERIFY], "cannot parse"),
        (["RUN: %if ptxas(sm_70) %{ false %}"], "cannot parse"),
        (["RUN: %if ptxas %{ false"], "'%}' is missing"),
    ],
)
def test_a_mistake_in_a_test_is_an_error_that_no_guard_hides(tmp_path, directives, said):
    ptx_test(tmp_path / "a.ptx", *directives)
    status, found = results(tmp_path)
    assert (status, found["a.ptx"]["status"]) == (1, "UNRESOLVED")
    assert said in found["a.ptx"]["log"]


def test_llvms_own_and_declared_names_are_left_alone(tmp_path):
    write(tmp_path / "lit.local.cfg.py", "config.known_features = ['my-board']")
    ptx_test(tmp_path / "a.ptx", "UNSUPPORTED: asserts, my-board, ptxas-sm_200", VERIFY)
    assert results(tmp_path)[0] == 0


def test_a_local_config_applies_to_a_part_of_its_folder_and_is_checked(tmp_path):
    write(tmp_path / "lit.local.cfg.py", "config.requires = ['ptxas-sm80']")
    _, found = results(ptx_test(tmp_path / "sub" / "a.ptx", VERIFY))
    assert "did you mean ptxas-sm_80?" in found["sub/a.ptx"]["log"]


def test_counts_tell_assembled_from_rejected_and_from_nothing(tmp_path):
    ptx_test(tmp_path / "two.ptx", VERIFY, "RUN: cat %s | %ptxas-auto", "RUN: %ptxas --version")
    ptx_test(tmp_path / "no.ptx", "RUN: not %ptxas-verify -arch=sm_75 < %s")
    ptx_test(tmp_path / "off.ptx", "RUN: %if !ptxas %{ %ptxas-auto < %s %}")
    for switch in ([], ["--no-fast-path"]):
        _, found = results(tmp_path, *switch)
        counts = {
            name: (each["assembled"], each.get("rejected", 0)) for name, each in found.items()
        }
        assert counts == {"two.ptx": (2, 0), "no.ptx": (0, 1), "off.ptx": (0, 0)}


def test_a_run_that_assembled_nothing_fails(tmp_path):
    ptx_test(tmp_path / "off.ptx", "RUN: %if !ptxas %{ %ptxas-auto < %s %}")
    ptx_test(tmp_path / "refused.ptx", "RUN: not %ptxas-verify -arch=sm_75 < %s")
    result = cli("test", tmp_path)
    assert result.returncode == 1 and "nothing was assembled" in result.stdout
    assert cli("test", tmp_path, "--allow-empty-runs").returncode == 0


def test_a_suffix_counts_in_any_case_and_a_path_is_read_as_the_system_does(tmp_path):
    ptx_test(tmp_path / "real" / "UPPER.PTX", VERIFY)
    ptx_test(tmp_path / "UPPER.PTX", "RUN: false")
    (tmp_path / "real" / "sub").mkdir()
    (tmp_path / "link").symlink_to(tmp_path / "real" / "sub")
    status, found = results(tmp_path / "link" / ".." / "UPPER.PTX")
    assert status == 0 and [each["assembled"] for each in found.values()] == [1]


def test_clang_cc1_is_the_chosen_clang(tmp_path):
    line = "%clang_cc1 -triple nvptx64 -target-cpu sm_80 -fcuda-is-device -S -o - %s | %ptxas-auto"
    write(tmp_path / "a.cu", f"// RUN: {line}\n__attribute__((global)) void k() {{}}\n")
    assert results(tmp_path, "--clang", llvm_program("clang"))[1]["a.cu"]["assembled"] == 1
    assert results(tmp_path, "--clang", "none")[1]["a.cu"]["status"] == "UNSUPPORTED"


def snapshot(folder):
    return sorted(str(path) for path in folder.rglob("*"))


def test_stock_lit_runs_the_suite_and_leaves_nothing_behind(tmp_path):
    before = snapshot(ROOT / "test-suites")
    test = ROOT / "test-suites" / "ptx" / "targets" / "sm.ptx"
    result = lit(test, f"-Dptxas={toolkit('12.4')}", env={"TMPDIR": tmp_path})
    assert result.returncode == 0 and "sm.ptx@sm_90a" in result.stdout
    assert int(result.stdout.split("ptxprobe: ")[1].split()[0]) >= 15
    assert snapshot(ROOT / "test-suites") == before and snapshot(tmp_path) == []
    nothing = lit(test, "-Dptxas=none")
    assert nothing.returncode == 1 and "nothing was assembled" in nothing.stderr


def test_a_missing_tool_makes_its_tests_unsupported_and_says_so(tmp_path):
    ptx_test(tmp_path / "a.ptx", VERIFY)
    write(tmp_path / "b.ll", "; RUN: not llc < %s")
    assert results(tmp_path, "--llc", "none")[1]["b.ll"]["status"] == "UNSUPPORTED"
    assert "llc, for 1 test:" in cli("test", tmp_path, "--llc", "none").stdout


def test_the_summary_names_the_known_bugs_of_this_ptxas():
    both = ("--ptxas", toolkit("12.0"), "--ptxas", toolkit("12.4"))
    result = cli("test", "known-bugs", "--filter=mbarrier", "--allow-empty-runs", *both)
    bugs = result.stdout.partition("Known ptxas bugs")[2].partition("\n\n")[0]
    assert result.returncode == 0
    assert any("12.0.140:" in line and "mbarrier" in line for line in bugs.splitlines())


@posix_only
@pytest.mark.parametrize("switch", [[], ["--no-fast-path"]])
def test_odd_file_and_folder_names(tmp_path, switch):
    folder = tmp_path / "my tests; 100%s é"
    names = ["a b.ptx", "it's.ptx", 'q"q.ptx', "%t.ptx", "-dash.ptx", "ünï.ptx", "st*r.ptx"]
    names += ["back\\slash.ptx", "new\nline.ptx"]
    for name in names:
        lines = [
            VERIFY,
            'RUN: %ptxas-auto < "%s"',
            "RUN: cat '%s' > %t.copy",
            "RUN: diff %s %t.copy",
        ]
        ptx_test(
            folder / name,
            *lines,
            "RUN: FileCheck %s < %t.copy",
            "CHECK: {{^}}.entry",
            module=kernel().replace(".visible ", ""),
        )
    status, found = results(folder, *switch)
    assert status == 0 and {
        name: each["assembled"] for name, each in found.items()
    } == dict.fromkeys(names, 2)


def test_files_as_users_save_them(tmp_path):
    clean = f"// {VERIFY}\n// FOR-EACH: sm if ptxas-has-wgmma-%{{sm}}\n{kernel()}".encode()
    (tmp_path / "crlf.ptx").write_bytes(clean.replace(b"\n", b"\r\n"))
    (tmp_path / "latin1.ptx").write_bytes(b"// caf\xe9\n" + clean.rstrip())
    (tmp_path / "bom.ptx").write_bytes(b"\xef\xbb\xbf" + clean)
    (tmp_path / "empty.ptx").write_bytes(b"")
    (tmp_path / "binary.ptx").write_bytes(bytes(range(256)))
    _, found = results(tmp_path, "--ptxas", toolkit("12.4"))
    assert found["crlf.ptx@sm_90a"]["status"] == found["latin1.ptx@sm_90a"]["status"] == "PASS"
    assert "byte order mark" in found["bom.ptx@sm_90a"]["log"]
    assert all("no 'RUN:' line" in found[name]["log"] for name in ("empty.ptx", "binary.ptx"))


@posix_only
def test_a_symlink_loop_is_named(tmp_path):
    ptx_test(tmp_path / "sub" / "a.ptx", VERIFY)
    (tmp_path / "sub" / "up").symlink_to(tmp_path)
    result = cli("test", tmp_path)
    assert result.returncode == 2 and "symlink loop" in result.stderr


def test_the_bundled_suites_run_from_a_path_with_spaces(tmp_path):
    root = tmp_path / "with spaces"
    shutil.copytree(ROOT / "lit-config", root / "lit-config")
    shutil.copytree(ROOT / "test-suites", root / "test-suites")
    folder = os.path.join(root, "test-suites", "ptx", "launch")
    assert lit(folder).returncode == 0


def test_lits_update_tests_still_mends_an_expected_file(tmp_path):
    if "--update-tests" not in lit("--help").stdout:
        pytest.skip("this lit cannot update tests")
    write(tmp_path / "lit.cfg.py", BUNDLED_CONFIG)
    expected = write(tmp_path / "a.expected", "old\n")
    ptx_test(tmp_path / "a.ptx", VERIFY, "RUN: echo new > %t", "RUN: diff %t %S/a.expected")
    lit(tmp_path, "--update-tests")
    assert expected.read_text() == "new\n"


@posix_only
def test_a_backslash_in_a_path_that_needs_no_other_quoting(tmp_path):
    ptx_test(tmp_path / "back\\slash.ptx", VERIFY)
    assert results(tmp_path)[1]["back\\slash.ptx"]["assembled"] == 1
