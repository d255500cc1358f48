"""A stand-in CUDA driver, for all that surrounds a launch. See data/gpu/libcuda.c.

gpu = standin.StandIn(tmp_path, devices="86,90")
support.cli("run", standin.module(tmp_path / "a.ptx", standin.SAXPY), env=gpu.env)
assert gpu.details("launch") == [86]
"""

import shutil
import sys
import tempfile
import textwrap
from functools import cache
from pathlib import Path

import pytest

import support

FOLDER = support.DATA / "gpu"

SAXPY = """
    BUFFER: x f32[4] = 1 2 3 4
    BUFFER: y f32[4] = fill 1
    LAUNCH: saxpy<<<1, 4>>>(f32 2, x, y)
    EXPECT: y = 3 5 7 9
"""


@cache
def _built():
    if sys.platform != "linux":
        pytest.skip("the stand-in driver is for Linux")
    include = Path(support.newest()).parent.parent / "include"
    if not shutil.which("gcc") or not (include / "cuda.h").exists():
        support.missing("needs gcc, and cuda.h from the `cuda` extra")
    folder = tempfile.TemporaryDirectory(prefix="standin-")  # Removed when pytest ends.
    output = Path(folder.name, "libcuda.so.1")
    options = ("-shared", "-fPIC", "-Wall", "-Werror", "-Wl,-soname,libcuda.so.1", f"-I{include}")
    result = support.run("gcc", *options, "-o", output, FOLDER / "libcuda.c")
    assert result.returncode == 0, result.stderr
    return folder


class StandIn:
    """`settings` are the STANDIN_ variables in lower case. Give `env` to a command."""

    def __init__(self, folder, **settings):
        self._log = Path(folder, "standin.log")
        self._log.write_text("")
        self.env = {
            "LD_LIBRARY_PATH": _built().name,
            "CUDA_VISIBLE_DEVICES": None,
            "STANDIN_LOG": self._log,
            **{f"STANDIN_{name.upper()}": value for name, value in settings.items()},
        }

    def apply(self, monkeypatch):
        """Give `env` to this process, and so to its helpers."""
        for name, value in self.env.items():
            if value is None:
                monkeypatch.delenv(name, raising=False)
            else:
                monkeypatch.setenv(name, str(value))

    def _events(self, event):
        rows = map(str.split, self._log.read_text().splitlines())
        return [(int(pid), int(detail)) for name, pid, detail in rows if name == event]

    def pids(self, event):
        return [pid for pid, _ in self._events(event)]

    def details(self, event):
        """The device's SM for `context` and `launch`; the objects left over for `load`."""
        return [detail for _, detail in self._events(event)]


def module(path, comments, kernels="kernels.ptx"):
    """Write the kernels under `comments`, whose first line is the file's line 1."""
    lines = textwrap.dedent(comments).strip().splitlines()
    text = "".join(f"// {line}\n" for line in lines) + (FOLDER / kernels).read_text()
    return support.write(path, text)
