"""`ptxprobe reduce` on real failures of real toolkits."""

import json
import os
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest

import planted
import real_kernels
from ptxprobe.bugs.catalogue import parse_bug
from support import (
    DATA,
    ROOT,
    cli,
    eventually,
    kernel,
    missing,
    posix_only,
    ptx_test,
    run,
    script,
    toolkit,
    write,
)

LIBRARY = DATA / "reduce" / "crash_in_library.ptx"
SMALL_CRASH = DATA / "ptx" / "crash_mbarrier_unused.ptx"
RELEASES = ("11.8", "12.2", "12.3", "13.0")


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """Only a few toolkits, since every reduction ends by trying them all."""
    folder = tmp_path_factory.mktemp("home")
    (folder / "toolkits").mkdir()
    for release in RELEASES:
        root = Path(toolkit(release)).parent.parent
        (folder / "toolkits" / root.name).symlink_to(root, target_is_directory=True)
    return folder


@pytest.fixture(autouse=True)
def in_own_folder(home, tmp_path, monkeypatch):
    monkeypatch.setenv("PTXPROBE_HOME", str(home))
    monkeypatch.chdir(tmp_path)


def reduce(file, release, *options):
    """The JSON report, and the result."""
    done = cli("reduce", file, "--ptxas", release, "-o", "out.ptx", "--format=json", *options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout), Path("out.ptx").read_text("utf-8")


def refused(*arguments):
    done = cli("reduce", *arguments)
    assert done.returncode == 2 and not Path("out.ptx").exists()
    return done.stderr


def ptxas(release, file="out.ptx", arch="sm_90"):
    return run(toolkit(release), f"-arch={arch}", "-o", os.devnull, file)


def statuses(folder, *releases):
    choices = (f"--ptxas={release}" for release in releases)
    done = cli("test", folder, *choices, "--allow-empty-runs", "--format=json")
    return [result["status"] for result in json.loads(done.stdout)["results"]]


@posix_only
def test_a_crash_in_one_of_many_kernels_becomes_a_report_and_a_lit_test():
    Path("bugs").mkdir()
    report, module = reduce(LIBRARY, "12.2", "--lit", "bugs/bug.ptx")
    assert module == (
        ".version 8.0\n.target sm_90\n.address_size 64\n\n.visible .entry poll()\n{\n"
        "    .reg .pred done;\n    .shared .align 8 .b64 gate;\n"
        "    mbarrier.test_wait.acquire.cluster.b64 done, [gate], 0;\n}\n"
    )
    assert run("sh", "-c", report["command"]).returncode in (-11, 139)
    assert ptxas(report["valid_on"]).returncode == 0
    survey = report["survey"]
    assert list(survey["toolkits"].values())[:4] == ["cannot-take", "fails", "passes", "passes"]
    assert survey["nearest_passing"] == report["valid_on"] == "12.3.107"
    assert survey["levels"] == {"-O0": "passes", "-O1": "fails", "-O2": "fails", "-O3": "fails"}
    assert [sm for sm, fate in survey["sms"].items() if fate == "fails"] == ["sm_90", "sm_90a"]
    jsonschema.validate(report, json.loads((ROOT / "docs" / "schema.json").read_text()))

    assert statuses("bugs", "11.8", "12.2", "12.3") == ["UNSUPPORTED", "PASS", "PASS"]
    assert (
        "%if ptxas-ge-12.2 && !ptxas-ge-12.3 %{ not --crash %}" in Path("bugs/bug.ptx").read_text()
    )
    bug = parse_bug("bug", Path("bugs/bug.ptx").read_bytes())
    assert (bug.symptom, bug.builds, bug.workaround) == ("crash", (("-arch=sm_90",),), "pass -O0")


def test_a_crash_inside_real_triton_output_comes_out_the_same_on_any_number_of_cores(tmp_path):
    try:
        softmax = real_kernels.triton_kernel("softmax", 80, tmp_path, ("fp32",) * 2, BLOCK=1024)
    except ImportError:
        missing("needs the `proofs` extra")
    module = planted.planted(softmax.ptx)
    Path("a.ptx").write_bytes(module.encode())
    Path("b é.ptx").write_bytes(module.replace("\n", "\r\n").encode())
    _, result = reduce("a.ptx", planted.CRASHES, "-j1")
    assert result.count("\n") <= 15 < 400 < module.count("\n") and "mbarrier.test_wait" in result
    assert ptxas(planted.CRASHES).returncode not in (0, 255)
    assert ptxas(planted.FIXED).returncode == 0
    assert reduce("b é.ptx", planted.CRASHES, "-j4")[1] == result
    assert Path("a.ptx").read_bytes() == module.encode()


def test_an_advisory_is_kept_and_its_lit_test_looks_for_it():
    Path("bugs").mkdir()
    report, module = reduce(DATA / "reduce" / "wgmma_serial.ptx", "13.0", "--lit=bugs/bug.ptx")
    assert report["failure"]["kind"] == "warning" and module.count("\n") < 20
    done = ptxas("13.0", arch="sm_90a")
    assert done.returncode == 0 and "C7514" in done.stderr
    assert statuses("bugs", "12.2", "13.0") == ["PASS", "XFAIL"]


def test_the_chosen_rejection_is_kept_with_no_other():
    body = ".reg .b32 r;\nmov.u32 r, absent;\nadd.u32 r, r, 1;\nelect.sync r|_, -1;"
    write(Path("in.ptx"), kernel("8.0", "sm_80", body))
    Path("bugs").mkdir()
    files = ("-o", "out.ptx", "--lit", "bugs/bug.ptx")
    done = cli("reduce", "in.ptx", "--ptxas=13.0", *files, "--message", "'elect'")
    assert statuses("bugs", "13.0") == ["XFAIL"]
    assert parse_bug("bug", Path("bugs/bug.ptx").read_bytes()).symptom == "refusal"
    errors = [line for line in ptxas("13.0", arch="sm_80").stderr.splitlines() if "; error" in line]
    assert errors and all("'elect'" in line for line in errors)
    assert "No installed toolkit accepts the module" in done.stdout
    assert "add.u32" not in Path("out.ptx").read_text()


def test_a_module_that_cannot_be_parsed_is_cut_by_lines():
    write(
        Path("in.ptx"), kernel(body=".reg .b32 r;\n" + "add.u32 r, r, 1;\n" * 30 + "mov.u32 r ? 1;")
    )
    report, module = reduce("in.ptx", "13.0")
    assert "syntax error" in report["failure"]["message"] and "by lines" in " ".join(
        report["remarks"]
    )
    assert module.count("\n") < 8 and "add.u32" not in module


def test_a_failure_that_is_in_a_comment_survives():
    write(Path("in.ptx"), kernel(body="trap;\n// café\ntrap;"))
    report, module = reduce("in.ptx", "13.0")
    assert "café" in module and "trap" not in module and report["valid_on"]
    assert ptxas("12.3", arch="sm_80").returncode == 0 != ptxas("13.0", arch="sm_80").returncode


@posix_only
def test_the_users_command_decides_and_the_result_stays_valid():
    body = ".reg .b32 r<3>;\n.reg .pred p;\nsetp.eq.u32 p, r1, r2;\n@p bra L;\npopc.b32 r0, r1;\nL:"
    write(Path("in.ptx"), kernel(body=body))
    script(Path("check.sh"), 'grep -q "bra L" "$1" && grep -q popc "$1"')
    report, module = reduce("in.ptx", "13.0", "--test", "./check.sh")
    assert "popc" in module and "setp" not in module and report["survey"] is None
    assert ptxas("13.0", arch="sm_80").returncode == 0
    assert "Does --test read" in reduce("in.ptx", "13.0", "--test", "true")[0]["remarks"][0]


@posix_only
@pytest.mark.parametrize(
    ("fault", "kind"),
    [
        ("exec sleep 30", "timeout"),
        ("echo 'ptxas fatal   : (C7907) Internal compiler error.' >&2; exit 255", "internal-error"),
    ],
)
def test_faults_that_no_release_shows_on_demand(fault, kind, tmp_path):
    body = f"""
        test -f module.ptx || exec "$REAL" "$@"
        case "$*" in *-O[01]* | *sm_[!8]* | *sm_8[!0]*) exit 0;; esac
        if grep -q brkpt module.ptx; then {fault}; fi
        """
    faulty = script(tmp_path / "ptxas", body, toolkit("12.3"))
    write(Path("in.ptx"), kernel(body="trap;\nbrkpt;\ntrap;"))
    report, module = reduce("in.ptx", faulty, "--timeout=0.7")
    assert report["failure"]["kind"] == kind and "brkpt" in module and "trap" not in module
    assert list(report["survey"]["levels"].values()) == ["passes", "passes", "fails", "fails"]


@posix_only
def test_a_failure_that_comes_only_sometimes_is_named_and_can_be_reduced():
    write(Path("in.ptx"), kernel(body="trap;\nbrkpt;"))
    every_other = "--test=grep -q brkpt {} && { rmdir turn || ! mkdir turn; }"
    message = refused("in.ptx", "--ptxas=13.0", "-o", "out.ptx", "-j1", every_other)
    assert "fails only sometimes" in message and "--tries" in message
    report, module = reduce("in.ptx", "13.0", "-j1", every_other, "--tries=3")
    assert "brkpt" in module and "trap" not in module and "sometimes" in report["remarks"][0]


# It hangs on a module of under 100 lines that still has the trigger.
STALLS = "--test=grep -q test_wait {} && { [ $(wc -l <{}) -ge 100 ] || { >stalled; sleep 60; }; }"


@posix_only
def test_the_time_limit_leaves_the_best_result_so_far():
    report, module = reduce(LIBRARY, "12.3", STALLS, "--time-limit=3")
    assert report["ending"] == "out-of-time" and "test_wait" in module
    assert 100 <= module.count("\n") < report["lines_before"]


@posix_only
@pytest.mark.parametrize(("stop", "status"), [("SIGINT", 130), ("SIGTERM", 143)])
def test_an_interrupt_leaves_the_best_result_so_far(stop, status):
    command = (sys.executable, "-m", "ptxprobe", "reduce", LIBRARY, "--ptxas=12.3", "-o", "out.ptx")
    with subprocess.Popen(
        (*command, STALLS, "-j1"),
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert eventually(Path("stalled").exists)
        process.send_signal(signal.Signals[stop])
        stdout, stderr = process.communicate(timeout=30)
    assert process.returncode == status and "lines after" in stderr and "Traceback" not in stderr
    assert ("best result so far" in stdout) == (stop == "SIGINT")
    assert 100 <= Path("out.ptx").read_text().count("\n") < LIBRARY.read_text().count("\n")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--ptxas=12.3"], "does not fail"),
        (["--ptxas=12.2", "-X=-O0"], "does not fail"),
        (["--ptxas=12.2", "--message=spill"], "no message has 'spill'"),
        (["--ptxas=12.2", "-X=--no-such-option"], "options are at fault"),
        (["--ptxas=12.2", "--arch=sm_100"], "has no sm_100"),
        (["--ptxas=12.2", "--test=exit 3 #"], "status 3"),
    ],
)
def test_there_is_nothing_to_reduce(arguments, cause):
    assert cause in refused(SMALL_CRASH, "-o", "out.ptx", *arguments)


@posix_only
def test_the_input_is_never_overwritten():
    original = write(Path("in.ptx"), SMALL_CRASH.read_text()).read_bytes()
    os.symlink("in.ptx", "link.ptx")
    for outputs in (["-o", "link.ptx"], ["-o", "out.ptx", "--lit", "./in.ptx"]):
        assert "would overwrite FILE" in refused("in.ptx", "--ptxas=12.2", *outputs)
    assert Path("in.ptx").read_bytes() == original


def test_the_command_that_test_names_after_a_crash_keeps_its_options():
    ptx_test(
        Path("suite/a.ptx"),
        "RUN: %ptxas-verify -arch=sm_90a -O1 < %s",
        module=SMALL_CRASH.read_text(),
    )
    summary = cli("test", "suite", "--ptxas=12.2").stdout
    [named] = [shlex.split(line) for line in summary.splitlines() if "ptxprobe reduce" in line]
    report = json.loads(cli(*named[1:], "--format=json").stdout)
    assert (report["options"], report["failure"]["kind"]) == (
        ["-arch=sm_90a", "-c", "-O1"],
        "crash",
    )
