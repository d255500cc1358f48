"""Signals, killed processes, full and read-only disks, closed pipes and input past the limits."""

import contextlib
import os
import shutil
import signal
import subprocess
import sys

import psutil
import pytest

from support import (
    BUNDLED_CONFIG,
    cli,
    eventually,
    is_gone,
    kernel,
    missing,
    newest,
    ptx_test,
    results,
    run,
    script,
    toolkit,
    write,
)

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's signals and mounts")

PTXPROBE = [sys.executable, "-m", "ptxprobe"]
LIT = [sys.executable, "-c", "import lit.main; lit.main.main()"]
VERIFY = "RUN: %ptxas-verify -arch=sm_80 -O1 < %s"


@pytest.fixture
def stuck(tmp_path, tmp_path_factory):
    """Starts a command whose ptxas hangs at -O1, and waits until it does."""
    # A short name, since from Python 3.14 lit's workers need a socket in it.
    marker, scratch = tmp_path / "hanging", tmp_path_factory.mktemp("t")
    body = f'case "$*" in *-O1*) touch {marker}; sleep 600;; esac; exec "$REAL" "$@"'
    env = {
        **os.environ,
        "PTXPROBE_PTXAS": str(script(tmp_path / "ptxas", body)),
        "TMPDIR": str(scratch),
    }
    started = []

    def start(*command):
        process = subprocess.Popen(
            list(map(str, command)),
            env=env,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
            preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),  # Even under nohup.
        )
        assert eventually(marker.exists, 120)
        started.extend(
            [psutil.Process(process.pid), *psutil.Process(process.pid).children(recursive=True)]
        )
        return process

    def is_clean():
        return eventually(lambda: all(is_gone(each.pid) for each in started)) and not list(
            scratch.iterdir()
        )

    start.is_clean = is_clean
    start.processes = started
    yield start
    for each in started:
        with contextlib.suppress(psutil.Error):
            each.kill()


@pytest.fixture
def suite(tmp_path):
    for number in range(6):
        ptx_test(tmp_path / "suite" / f"{number}.ptx", VERIFY)
    return tmp_path / "suite"


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
@pytest.mark.parametrize("command", [["test"], ["test", "--no-fast-path"], ["verify", "-X=-O1"]])
def test_a_signal_leaves_no_process_and_no_damaged_file(stuck, suite, tmp_path, command, name):
    number = signal.Signals[name]
    output = write(tmp_path / "out" / "results.json", "earlier")
    process = stuck(*PTXPROBE, *command, suite, "--output", output)
    # A terminal signals the whole foreground group; SIGTERM goes to one process.
    (os.kill if name == "SIGTERM" else os.killpg)(process.pid, number)
    said = process.communicate(timeout=60)[0]
    assert process.returncode == 128 + number and "Traceback" not in said
    assert stuck.is_clean()
    assert [file.read_text() for file in output.parent.iterdir()] == ["earlier"]


def test_ctrl_c_under_stock_lit_leaves_no_process(stuck, suite):
    write(suite / "lit.cfg.py", BUNDLED_CONFIG)
    process = stuck(*LIT, suite)
    os.killpg(process.pid, signal.SIGINT)
    assert "Traceback" not in process.communicate(timeout=60)[0]
    assert stuck.is_clean()


def test_workers_do_not_outlive_a_killed_run(stuck, suite):
    stuck(*PTXPROBE, "test", suite).kill()
    assert eventually(lambda: all(is_gone(each.pid) for each in stuck.processes))


def test_a_killed_worker_is_an_error_not_a_hang(stuck, suite):
    process = stuck(*PTXPROBE, "test", suite, "-j1")
    [worker] = [
        each
        for each in stuck.processes[0].children()
        if each.cmdline() == stuck.processes[0].cmdline()
    ]
    worker.kill()
    said = process.communicate(timeout=60)[0]
    assert process.returncode == 2 and "a worker was killed" in said and "Traceback" not in said
    assert stuck.is_clean()


def test_a_killed_compiler_helper_is_replaced(tmp_path):
    killer = write(
        tmp_path / "kill.py",
        """
        import psutil
        siblings = psutil.Process().parent().children()
        [helper] = [each for each in siblings if "ptxprobe.process.serve" in each.cmdline()]
        helper.kill()
        while helper.status() != psutil.STATUS_ZOMBIE or helper.num_threads() > 1:
            pass  # A call that reaches it while it dies is one that it was killed in.
        """,
    )
    llc = "; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_80 | %ptxas-auto\n"
    write(tmp_path / "a.ll", f"{llc}; RUN: {sys.executable} {killer}\n")
    write(tmp_path / "b.ll", llc)
    status, found = results(tmp_path, "-j1")
    assert status == 0 and len(found) == 2


@pytest.mark.parametrize("command", ["test", "verify"])
def test_a_ptxas_replaced_during_a_run_is_no_answer(tmp_path, command):
    body = 'case "$*" in *-O1*) cp "$0" "$0.new"; mv "$0.new" "$0";; esac; exec "$REAL" "$@"'
    ptx_test(tmp_path / "a.ptx", VERIFY)
    flags = ["-X=-O1"] if command == "verify" else []
    result = cli(command, tmp_path, "--ptxas", script(tmp_path / "ptxas", body), *flags)
    assert result.returncode == 2 and "was replaced" in result.stderr


def with_mounts(setup, *arguments, **options):
    """Even root cannot write to a read-only or full mount, so these hold for any user."""
    unshare = ["unshare", "--mount", "--map-root-user", "sh", "-ec"]
    if not shutil.which("unshare") or run(*unshare, "mount -t tmpfs none /mnt").returncode:
        missing("needs a private mount namespace")
    result = run(*unshare, f'{setup}\nexec "$@"', "sh", *arguments, **options)
    assert "Traceback" not in result.stderr + result.stdout
    return result


def test_a_read_only_home_suite_and_working_folder(suite, tmp_path):
    setup = f"mount --bind {tmp_path} {tmp_path}; mount -o remount,ro,bind {tmp_path}; cd {suite}"
    env = {"PTXPROBE_HOME": None, "XDG_CACHE_HOME": None, "HOME": tmp_path}
    for command in (["report"], ["test", "."], ["verify", "."]):
        assert with_mounts(setup, *PTXPROBE, *command, env=env).returncode == 0
    for command in (["install", "12.4"], ["test", ".", "--output", "results.json"]):
        result = with_mounts(setup, *PTXPROBE, *command, env=env)
        assert result.returncode == 2 and len(result.stderr.splitlines()) == 1


def test_a_full_disk(suite, tmp_path):
    disk = tmp_path / "disk"
    disk.mkdir()
    setup = f"mount -t tmpfs -o size=64k none {disk}; echo earlier > {disk}/results.json"
    setup += f"\ncat /dev/zero > {disk}/filler 2> /dev/null || true"
    full_home = {"PTXPROBE_HOME": disk}
    assert with_mounts(setup, *PTXPROBE, "test", suite, env=full_home).returncode == 0
    then_look = ["sh", "-c", f'"$@"; echo "status $?"; ls -A {disk}; cat {disk}/results.json', "sh"]
    result = with_mounts(setup, *then_look, *PTXPROBE, "test", suite, "-o", disk / "results.json")
    assert "results.json: No space left" in result.stderr
    assert result.stdout.split() == ["status", "2", "filler", "results.json", "earlier"]


@pytest.mark.parametrize("free", ["4k", "12k"])
def test_a_nearly_full_temporary_folder_gives_no_answer_and_none_is_kept(
    suite, tmp_path, fresh_home, free
):
    """ptxas would judge as much of its stdin as it could copy there."""
    disk = tmp_path / "disk"
    disk.mkdir()
    setup, env = f"mount -t tmpfs -o size={free} none {disk}", {"TMPDIR": disk}
    oldest = f"--ptxas={toolkit('11.8')}"
    grid = (oldest, "--instructions", "--nvvm=none", "--format=features")
    for arguments in (grid, ("test", suite), ("verify", "-")):
        for _ in ("not probed", "probed"):
            result = with_mounts(setup, *PTXPROBE, *arguments, env=env, stdin=kernel())
            assert result.returncode == 2 and f"{disk} has only 0 MB free" in result.stderr
            assert cli("require", "ptxas", oldest, "--ptxas", newest()).returncode == 0
    assert cli(*grid).stdout == cli(*grid, env={"PTXPROBE_HOME": tmp_path / "other"}).stdout


def test_a_temporary_folder_that_fills_during_a_call_gives_no_verdict(tmp_path):
    disk = tmp_path / "disk"
    disk.mkdir()
    body = f'case "$*" in *-O1*) cat /dev/zero > {disk}/filler;; esac; exec "$REAL" "$@"'
    command = (*PTXPROBE, "verify", "-", "-X=-O1", "--ptxas", script(tmp_path / "ptxas", body))
    setup = f"mount -t tmpfs -o size=16m none {disk}"
    result = with_mounts(setup, *command, env={"TMPDIR": disk}, stdin=kernel())
    assert result.returncode == 2 and "0 MB free" in result.stderr


def test_a_ptxas_that_runs_out_of_memory_has_refused_nothing(tmp_path):
    def starved(pattern):
        fault = "echo 'ptxas fatal   : Memory allocation failure' >&2; exit 255"
        body = f'case "$*" in {pattern}) {fault};; esac; exec "$REAL" "$@"'
        return script(tmp_path / "ptxas", body, toolkit("11.8"))

    result = cli("require", "ptxas-ptr32", "--ptxas", starved("-o*"))
    assert result.returncode == 2 and "Memory allocation failure" in result.stderr
    module = ptx_test(tmp_path / "suite" / "a.ptx", "RUN: not %ptxas-auto -O1 < %s")
    ptxas = f"--ptxas={starved('*-O1*')}"
    assert "crash on 11.8" in cli("verify", module, ptxas, "-X=-O1").stdout
    assert results(module, ptxas)[1]["a.ptx"]["status"] == "FAIL"


def test_sixteen_test_runs_at_once_on_one_empty_cache(suite, fresh_home):
    command = [*PTXPROBE, "test", suite, "-j1"]
    runs = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(16)]
    assert all("PASSED: 6 modules" in each.communicate()[0] for each in runs)
    assert not list((fresh_home / "cache").rglob(".*"))
    assert [each["cached"] for each in results(suite)[1].values()] == [1] * 6


def test_a_closed_or_full_output(suite):
    read_end, write_end = os.pipe()
    os.close(read_end)
    with open("/dev/full", "w") as full:
        for arguments in (["--format=features"], ["test", suite, "-a"]):
            outcomes = [
                subprocess.run(
                    [*PTXPROBE, *arguments], stdout=sink, stderr=subprocess.PIPE, text=True
                )
                for sink in (write_end, full)
            ]
            assert [each.returncode for each in outcomes] == [141, 2]
            assert outcomes[0].stderr == "" and len(outcomes[1].stderr.splitlines()) == 1


@pytest.mark.parametrize("closed", ["<&-", ">&-", "2>&-"])
def test_a_stream_that_was_never_opened(suite, closed):
    for command in ("test", "verify"):
        result = run("sh", "-c", f'exec "$@" {closed}', "sh", *PTXPROBE, command, suite)
        assert (result.returncode, result.stderr) == (0, "")
    result = run("sh", "-c", f'exec "$@" {closed}', "sh", *PTXPROBE, "verify", "-")
    assert (result.returncode, result.stderr) == (1, "")  # An empty module is invalid.


def test_a_rejection_is_seen_even_if_sigchld_was_ignored(tmp_path, fresh_home):
    deaf = ["env", "--ignore-signal=CHLD"]
    module = write(tmp_path / "a.ptx", kernel(body="bogus;"))
    assert "1 invalid" in run(*deaf, *PTXPROBE, "verify", module).stdout
    code = "import ptxprobe; ptxprobe.probe(instructions=True)"
    assert "BrokenTool: SIGCHLD is ignored" in run(*deaf, sys.executable, "-c", code).stderr


def test_a_search_passes_over_a_pipe(suite):
    os.mkfifo(suite / "pipe.ptx")
    for command in ("test", "verify", "lint"):
        assert cli(command, suite, timeout=60).returncode == 0


def test_input_past_the_limits_is_refused_under_a_memory_cap(tmp_path):
    for name in ("huge.ptx", "huge.json"):
        with (tmp_path / name).open("wb") as file:
            file.truncate(8 << 30)
    ptx_test(tmp_path / "reads.ptx", "RUN: %ptxas-auto < %S/huge.json")
    capped = ["sh", "-c", 'ulimit -v 1000000; exec "$@"', "sh", *PTXPROBE]
    for arguments in (
        ["verify", "huge.ptx"],
        ["verify", "/dev/zero"],
        ["test", "huge.ptx"],
        ["test", "reads.ptx", "-v"],
        ["lint", "huge.ptx"],
        ["run", "huge.ptx"],
        ["diff", "huge.json", newest()],
    ):
        result = run(*capped, *arguments, cwd=tmp_path, timeout=60)
        said = result.stdout + result.stderr
        assert result.returncode in (1, 2) and "limit" in said and "Traceback" not in said, said


def test_folders_past_the_depth_limit_are_refused(tmp_path):
    write(tmp_path.joinpath(*"d" * 120, "a.ptx"), kernel())
    for command in ("verify", "test"):
        result = cli(command, tmp_path, "--ptxas", toolkit("12.4"))
        assert result.returncode == 2 and "folders deep" in result.stderr
