"""On Windows too, a fault gets a clear message, and leaves no process or file behind."""

import os

import pytest

import wine
from support import eventually, ptx_test, write
from wine import spelt

# It starts a child that sleeps, waits until that is up, and then sleeps too or leaves.
PARENT = """
import pathlib, subprocess, sys, time
up = pathlib.Path(__file__).with_name("up")
if sys.argv[1] == "child":
    up.touch()
else:
    subprocess.Popen([sys._base_executable, __file__, "child"])
    while not up.exists():
        time.sleep(0.05)
if sys.argv[1] != "leave":
    time.sleep(3600)
"""
# Long enough for a busy machine to start the whole tree.
SECONDS = 15


class Stray:
    """A program that would leave a child running, and a batch file that poses as ptxas with it."""

    def __init__(self, folder):
        self.script = write(folder / f"{os.urandom(8).hex()}.py", PARENT)
        self.temporary = folder / "temp"
        self.temporary.mkdir()
        self.env = {"TMPDIR": self.temporary}

    def command(self, ending):
        return f'"{spelt(wine.WORK / "python" / "python.exe")}" "{spelt(self.script)}" {ending}'

    def as_ptxas(self, ending):
        line = f'@if "%1"=="--version" {self.command(ending)}\r\n'
        return write(self.script.with_name("ptxas.cmd"), line)

    def is_up(self):
        return self.script.with_name("up").exists()

    def is_gone(self):
        assert self.is_up()
        return eventually(lambda: not wine.processes_naming(self.script.name))


@pytest.fixture
def stray(tmp_path):
    stray = Stray(tmp_path)
    yield stray
    for process in wine.processes_naming(stray.script.name):
        process.kill()


def test_a_ptxas_that_hangs_is_killed_with_its_child(stray):
    done = wine.cli(
        "--ptxas", stray.as_ptxas("hang"), env={**stray.env, "PTXPROBE_TIMEOUT": SECONDS}
    )
    assert done.returncode == 2
    assert "timed out on `--version`" in done.stderr
    assert stray.is_gone()
    assert not list(stray.temporary.iterdir())


def test_a_child_does_not_outlive_a_ptxas_that_has_ended(stray):
    done = wine.cli("--ptxas", stray.as_ptxas("leave"), env=stray.env)
    assert done.returncode == 2
    assert "is not a working ptxas" in done.stderr
    assert stray.is_gone()
    assert not list(stray.temporary.iterdir())


def test_nothing_outlives_a_ptxprobe_that_is_killed(stray):
    code = f"import ptxprobe; ptxprobe.probe({spelt(stray.as_ptxas('hang'))!r})"
    packages = wine.SCRIPTS.parent / "Lib" / "site-packages"
    # Not the venv's python.exe, which is a launcher that would do the killing for us.
    python = wine.WORK / "python" / "python.exe"
    with wine.start(python, "-c", code, env={"PYTHONPATH": packages}) as owner:
        eventually(stray.is_up, 120)
        owner.kill()
    assert stray.is_gone()


@pytest.mark.parametrize("prefix", ["not --crash", ""], ids=["our tool", "lit's shell"])
def test_a_test_that_times_out_is_killed_with_its_children(stray, tmp_path, prefix):
    test = ptx_test(tmp_path / "hangs.ptx", f"RUN: {prefix} {stray.command('hang')}")
    done = wine.cli("test", test, f"--timeout={SECONDS}", *wine.PTXAS_ALONE, env=stray.env)
    assert done.returncode == 1
    assert "TIMEOUT" in done.stdout
    assert stray.is_gone()
    assert not list(stray.temporary.iterdir())


def test_a_file_that_is_no_program_is_refused(tmp_path):
    done = wine.cli("--ptxas", write(tmp_path / "ptxas.exe", "not a program\n"))
    assert done.returncode == 2
    assert "cannot start" in done.stderr


def test_a_closed_pipe_ends_quietly():
    with wine.start("ptxprobe.exe", "--format=features") as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


def test_install_names_what_is_on_offer(tmp_path):
    env = {"PIP_NO_INDEX": 1, "PIP_FIND_LINKS": wine.WORK / "wheels", "PTXPROBE_HOME": tmp_path}
    done = wine.cli("install", "12.4", env=env)
    assert done.returncode == 2
    assert "has no CUDA 12.4 for AMD64; it offers 12.0.140, 12.9.86" in done.stderr
    assert not list((tmp_path / "toolkits").iterdir())
