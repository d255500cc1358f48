"""Run the Windows Python that `.ci/windows` has set up, with ptxprobe's base install in it."""

import json
import os
import subprocess
from pathlib import Path

import psutil
import pytest

import support

if "PTXPROBE_TEST_WINDOWS" not in os.environ:
    pytest.skip("these run under .ci/windows", allow_module_level=True)

WORK = Path(os.environ["PTXPROBE_TEST_WINDOWS"])
SCRIPTS = WORK / "my venv é" / "Scripts"
HOME = WORK / "my home é"
RELEASES = ("11.8.89", "12.0.140", "12.9.86", "13.0.88")
CODE_PAGE = "cp1252"
# Part of this name is in the code page, and part is not.
ODD = "é 100% & 日本"
PTXAS_ALONE = (
    "--gpu=none",
    "--llc=none",
    "--clang=none",
    "--mlir=none",
    "--nvdisasm=none",
    "--filecheck=python",
)


def spelt(word):
    """A path as Windows knows it; wine's Z: is the root."""
    return "Z:" + str(word).replace("/", "\\") if isinstance(word, Path) else str(word)


def ptxas(release):
    return HOME / "toolkits" / release / "bin" / "ptxas.exe"


def start(program, *arguments, env=None, cwd=None):
    """`program` is a path, or a name in the venv's Scripts. `env` adds to the environment."""
    inherited = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("PTXPROBE_", "PYTHON", "PIP_", "CONDA_"))
    }
    ours = {"PTXPROBE_HOME": HOME, "PTXPROBE_TIMEOUT": 120, **(env or {})}
    # wine finds its server by TMPDIR and sets TEMP itself, but only Windows ignores case.
    ours = {name.replace("TMPDIR", "tmpdir"): value for name, value in ours.items()}
    return subprocess.Popen(
        ["wine", SCRIPTS / program, *map(spelt, arguments)],
        env=inherited | {name: spelt(value) for name, value in ours.items()},
        cwd=cwd or WORK,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    )


def run(program, *arguments, stdin=b"", timeout=300, **options):
    """The streams are text, line ends as printed. A stray process holds them until `timeout`."""
    process = start(program, *arguments, **options)
    try:
        streams = process.communicate(stdin, timeout)
    finally:
        process.kill()
    stdout, stderr = (stream.decode(CODE_PAGE, "replace") for stream in streams)
    assert "Traceback" not in stderr, stderr
    return subprocess.CompletedProcess(arguments, process.returncode, stdout, stderr)


def cli(*arguments, **options):
    return run("ptxprobe.exe", *arguments, **options)


def document(done):
    assert done.stdout, done.stderr
    return json.loads(done.stdout)


def on_both(*arguments, **options):
    """The JSON of one command on Windows and on Linux, whose exit statuses must agree."""
    arguments = (*arguments, "--format=json")
    windows, linux = cli(*arguments, **options), support.cli(*arguments, **options)
    assert windows.returncode == linux.returncode, windows.stderr or windows.stdout
    return document(windows), document(linux)


def choosing(*releases):
    return [f"--ptxas={release}" for release in releases]


def processes_naming(word):
    """Linux sees each Windows process, with its Windows command line."""
    everything = psutil.process_iter(["cmdline"])
    return [each for each in everything if word in " ".join(each.info["cmdline"] or ())]
