"""What a tool is given, and how one is called by name."""

from __future__ import annotations

import importlib
from collections.abc import Mapping
from typing import NamedTuple

from ptxprobe.errors import NO_ANSWER, PtxprobeError
from ptxprobe.values.outcome import Outcome

FOREVER = 7 * 24 * 3600.0


class Call(NamedTuple):
    arguments: tuple[str, ...]
    stdin: bytes = b""
    cwd: str = "."
    """Relative paths in `arguments` start here, not in the process's own folder."""
    timeout: float = FOREVER
    """What is left of the test's time. A tool that runs out returns `timed_out`."""
    env: Mapping[str, str] | None = None
    """The test's environment; None stands for the process's own."""


def call_tool(name: str, call: Call) -> Outcome:
    """Run `ptxprobe.tools.NAME`. Having no answer is status 2 and a message, as in a command."""
    try:
        outcome: Outcome = importlib.import_module(f"ptxprobe.tools.{name}").run(call)
    except PtxprobeError as error:
        return no_answer(name, str(error))
    except OSError as error:
        return no_answer(name, f"{error.filename}: {error.strerror}" if error.filename else error)
    return outcome


def no_answer(name: str, cause: object) -> Outcome:
    return Outcome(NO_ANSWER, stderr=f"{name}: error: {cause}\n".encode(errors="replace"))
