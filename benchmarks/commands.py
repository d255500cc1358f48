"""The other commands, the Python API and the pytest plugin, each beside the plain way to do it."""

import sys

import timing
import workloads
from timing import PTXPROBE, best, seconds

RELEASE = "13.5"
FOUR_CALLS = """
import subprocess, sys
for option in ("--version", "--list-version", "--help", "-m 32"):
    subprocess.run([sys.argv[1], option], capture_output=True)
"""
PYTEST_FILE = """
import pathlib, subprocess, pytest
files = sorted(pathlib.Path(__file__).parent.glob("*.ptx"))

@pytest.mark.parametrize("file", files)
def test_plain(file):
    subprocess.run([{ptxas!r}, "-c", "-o", "/dev/null", "-arch=sm_80", file], check=True)

@pytest.mark.ptxas("ptxas-sm_80")
@pytest.mark.parametrize("file", files)
def test_ours(ptxas, file):
    ptxas.assemble(file)

def test_other():
    assert files
"""


def measure():
    path = timing.ptxas(RELEASE)
    script = best(lambda: seconds(sys.executable, "-c", FOUR_CALLS, path))
    api = (sys.executable, "-c", f"import ptxprobe; ptxprobe.probe({path!r}).features")
    yield "`ptxprobe.probe()` in a new Python", script, best(lambda: seconds(*api))
    for arguments in (["report"], ["report", "--instructions"], ["require", "ptxas-sm_90a"]):
        command = (*PTXPROBE, *arguments, "--ptxas", RELEASE)
        yield f"`{' '.join(arguments)}`", script, best(lambda: seconds(*command))  # noqa: B023
    yield "`diff`", 2 * script, best(lambda: seconds(*PTXPROBE, "diff", "13.0", RELEASE))
    for count in timing.sizes(10, 500):
        with timing.scratch() as folder:
            yield from _pytest(folder, count, path)


def _pytest(folder, count, path):
    workloads.write_modules(folder, count)
    (folder / "test_it.py").write_text(PYTEST_FILE.format(ptxas=path))
    pytest = (sys.executable, "-m", "pytest", "-q", "--rootdir", folder, "-p", "no:cacheprovider")

    def only(name):
        return (*pytest, f"{folder / 'test_it.py'}::test_{name}")

    plain = best(lambda: seconds(*only("plain"), "-p", "no:ptxprobe"), 3)
    ours = (*only("ours"), f"--ptxas={path}")
    yield f"pytest, {count} assemblies", plain, best(lambda: timing.cold_seconds(*ours), 3)
    yield f"pytest, {count} assemblies, unchanged", plain, best(lambda: seconds(*ours), 3)
    if count == 10:
        without = best(lambda: seconds(*only("other"), "-p", "no:ptxprobe"))
        yield "pytest, plugin installed but unused", without, best(lambda: seconds(*only("other")))
