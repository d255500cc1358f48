"""What a command is given, and how its errors become an outcome."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from ptxprobe.errors import NO_ANSWER, BadInput, PtxprobeError, Unsupported
from ptxprobe.tools.declaration import Command
from ptxprobe.values.outcome import BREAKDOWN, MISTAKE, UNSUPPORTED, Fault, Outcome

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
    program: str = ""
    """The path in the tool's report: its program or library. Empty for a built-in tool."""
    ptxas: str = ""
    """The path of the ptxas under test."""
    data: str = ""
    """The folder of the test, for when `%s` is a filled-in copy that lies elsewhere."""
    merges_streams: bool = False
    """`2>&1`: a program must then write both to stdout, which keeps their order."""


def perform(command: Command, call: Call) -> Outcome:
    """Run `command`. An error becomes status 2, a message, and a fault that says what kind."""
    try:
        outcome = command.run(call)
    except Unsupported as error:
        return no_answer(command.word, UNSUPPORTED, error)
    except BadInput as error:
        return no_answer(command.word, MISTAKE, error)
    except PtxprobeError as error:
        return no_answer(command.word, BREAKDOWN, error)
    except OSError as error:
        cause = f"{error.filename}: {error.strerror}" if error.filename else error
        return no_answer(command.word, MISTAKE, cause)
    if outcome.crashed and not outcome.fault:
        crash = Fault(BREAKDOWN, f"{command.word.removeprefix('%')} {outcome.ending}")
        return outcome._replace(fault=crash)
    return outcome


def no_answer(word: str, kind: str, cause: object) -> Outcome:
    message = f"{word.removeprefix('%')}: error: {cause}"
    stderr = f"{message}\n".encode(errors="replace")
    return Outcome(NO_ANSWER, stderr=stderr, fault=Fault(kind, message, quote=message))
