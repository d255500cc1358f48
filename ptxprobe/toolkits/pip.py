"""Run pip, also from a Python that has none, as under `uv tool` and `uvx`."""

from __future__ import annotations

import importlib.util
import os
import re
import shutil
import sys
import sysconfig
from collections.abc import Sequence
from pathlib import Path

from ptxprobe.errors import NotFound
from ptxprobe.process.run import Job, run
from ptxprobe.values.outcome import Outcome

_SECONDS = 3600
_VARIABLES = {
    # Its output is the answer.
    "PIP_QUIET": "0",
    "PIP_NO_COLOR": "1",
    # These guard what is installed into this Python, which a download leaves alone.
    "PIP_CONSTRAINT": os.devnull,
    "PIP_REQUIRE_VIRTUALENV": "0",
}


def run_pip(arguments: Sequence[str]) -> Outcome:
    """Run pip with the user's settings, in the user's folder, where their relative paths start."""
    program, variables = _find_pip()
    command = [*program, "--disable-pip-version-check", "--no-input", *arguments]
    return run(Job(command, _SECONDS, cwd=".", env={**variables, **_VARIABLES}))


def _find_pip() -> tuple[list[str], dict[str, str]]:
    """The command that starts a pip, and its environment. Any Python's pip can fetch a toolkit."""
    as_module = [sys.executable, "-P", "-m", "pip"]
    if importlib.util.find_spec("pip"):
        return as_module, dict(os.environ)
    variables = {**_index_of_uv(), **os.environ}
    if wheel := _wheel_of_ensurepip():
        return as_module, {**variables, "PYTHONPATH": str(wheel)}
    if pip := shutil.which("pip3") or shutil.which("pip"):
        return [pip], variables
    if uv := os.environ.get("UV") or shutil.which("uv"):
        return [uv, "tool", "run", "--quiet", "pip"], variables
    raise NotFound("installing needs pip or uv, and neither is in this Python or on PATH")


def _wheel_of_ensurepip() -> Path | None:
    """The pip that Python ships for new virtual environments. It runs without being installed."""
    bundled = Path(sysconfig.get_path("stdlib"), "ensurepip", "_bundled")
    folder = Path(sysconfig.get_config_var("WHEEL_PKG_DIR") or bundled)  # Debian and Fedora set it.
    return max(folder.glob("pip-*.whl"), default=None)


def _index_of_uv() -> dict[str, str]:
    """The package index that uv's variables name, as pip's variable."""
    index = os.environ.get("UV_DEFAULT_INDEX") or os.environ.get("UV_INDEX_URL")
    return {"PIP_INDEX_URL": re.sub(r"^[\w.-]+=", "", index)} if index else {}
