"""A stand-in CUDA driver, for all that surrounds a launch. See data/gpu/libcuda.c.

gpu = standin.StandIn(tmp_path, devices="86,90")
support.cli("run", standin.module(tmp_path / "a.ptx", standin.SAXPY), env=gpu.env)
assert gpu.details("launch") == [86]
"""

import contextlib
import shutil
import sys
import tempfile
import textwrap
from functools import cache
from pathlib import Path

import pytest

import support
from launch_scenarios import FOLDER, SAXPY

__all__ = ["FOLDER", "GUARDED", "SAXPY", "STOCK_CONFIG", "StandIn", "module", "suite"]

GUARDED = "RUN: %if gpu-sm_75 %{ %gpu-run %s < %s %}\n"
STOCK_CONFIG = """
    import os, lit.formats, ptxprobe.lit
    config.name, config.suffixes, config.test_format = "stock", [".ptx"], lit.formats.ShTest()
    config.environment |= {name: os.environ[name] for name in os.environ if "STANDIN_" in name}
    ptxprobe.lit.configure(config, lit_config)
"""


@cache
def _built():
    if sys.platform != "linux":
        pytest.skip("the stand-in driver is for Linux")
    headers = [file for at in sys.path for file in Path(at).glob("nvidia/cu*/include/cuda.h")]
    if not shutil.which("gcc") or not headers:
        support.missing("needs gcc, and cuda.h from the `test` extra")
    include = min(headers).parent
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

    @contextlib.contextmanager
    def taken(self, device):
        """Hold an exclusive device, as somebody else's job would."""
        import fcntl

        with open(f"{self._log}.{device}", "w") as hold:
            fcntl.flock(hold, fcntl.LOCK_EX | fcntl.LOCK_NB)
            yield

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


def suite(folder, **tests):
    """A folder of launch tests, one for each name and its comments."""
    for name, comments in tests.items():
        module(folder / "suite" / f"{name}.ptx", GUARDED + comments)
    return folder / "suite"
