"""How tests are to be run."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import NamedTuple

from lit.util import pythonize_bool

from ptxprobe.errors import BadInput
from ptxprobe.features.toolchain import Toolchain

INTERPRET_CHOICES = ("auto", "no", "always")


class RunOptions(NamedTuple):
    """What holds for every test of one suite on one toolkit."""

    toolchain: Toolchain
    scratch: str
    """A folder that is removed after the run."""
    is_bundled: bool
    """The suite has the bundled config, so every feature and tool is ours to judge."""
    is_fast: bool = True
    """If not, lit's shell starts every stage as a program, and no answer is remembered."""
    interpret: str = "auto"
    """When launches are interpreted: `auto` where no GPU can run them, `no` or `always`."""
    keeps_files: bool = False
    """Keep the files that every test wrote. Otherwise only a failure in a user's suite does."""
    keeps_logs: bool = True
    """Write a log for a test that passes, too."""
    is_one_of_many: bool = False
    """Other toolkits run the same tests, so kept files need a folder for this one."""


def options_from(
    params: Mapping[str, str], toolchain: Toolchain, scratch: str, *, is_bundled: bool
) -> RunOptions:
    """Read the options from lit's `-D` parameters."""
    interpret = params.get("interpret") or os.environ.get("PTXPROBE_INTERPRET") or "auto"
    if interpret not in INTERPRET_CHOICES:
        raise BadInput(f"interpret takes {', '.join(INTERPRET_CHOICES)}, not {interpret!r}")
    try:
        is_fast = pythonize_bool(params.get("fast-path", True))
    except ValueError:
        raise BadInput(f"fast-path takes 0 or 1, not {params['fast-path']!r}") from None
    keeps_files = is_bundled and bool(params.get("work-dir"))
    return RunOptions(toolchain, scratch, is_bundled, is_fast, interpret, keeps_files)
