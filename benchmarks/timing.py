"""What the parts of the benchmark share."""

import contextlib
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import ptxprobe
from ptxprobe import cache
from ptxprobe.process.threads import core_count
from ptxprobe.toolkits.find import installed_folder

QUICK = False
TREE, TREE_LIT = [], None
RELEASES = ("11.8", "12.4", "12.9", "13.0", "13.5")
JOBS = core_count()
PTXPROBE = (sys.executable, "-m", "ptxprobe")
LIT = (sys.executable, "-c", "import lit.main; lit.main.main()")


def sizes(*full):
    return (10,) if QUICK else full


def llvm(program):
    return Path(os.environ["PTXPROBE_TEST_LLVM"], program)


def ptxas(release):
    return ptxprobe.probe(release).path


@contextlib.contextmanager
def scratch():
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder)


@contextlib.contextmanager
def private_home():
    """The installed toolkits with an empty cache, so that the user's own is left alone."""
    with scratch() as home:
        (home / "toolkits").symlink_to(installed_folder())
        os.environ["PTXPROBE_HOME"] = str(home)
        yield


def seconds(*command, status=0, stdin=b""):
    """The whole command, start-up included. One that goes wrong is no measurement."""
    start = time.perf_counter()
    result = subprocess.run(list(map(str, command)), input=stdin, capture_output=True)
    elapsed = time.perf_counter() - start
    if result.returncode != status:
        sys.exit(
            f"{command} exited {result.returncode}:\n{(result.stdout + result.stderr)[-3000:]}"
        )
    return elapsed


def cold_seconds(*command):
    """With nothing cached, not even the probes."""
    cache.clear()
    return seconds(*command)


def best(measure, times=5):
    return min(measure() for _ in range(1 if QUICK else times))


def bare_ptxas_seconds(release, files):
    """ptxas and nothing else, on all cores."""
    names = b"\0".join(map(os.fsencode, files))
    command = (ptxas(release), "-c", "-o", os.devnull, "-arch=sm_80")
    return seconds("xargs", "-0", "-n1", f"-P{JOBS}", *command, stdin=names)
