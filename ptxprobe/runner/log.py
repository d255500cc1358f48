"""The log of a test's lines, in the form of lit's own."""

from __future__ import annotations

import shlex
from collections.abc import Callable, Iterable, Iterator, Sequence

from ptxprobe.runner import placeholders
from ptxprobe.runner.lit_bridge.lit_shell import framed
from ptxprobe.runner.shell import LineRun, Ran

SHOWN_OF_A_STREAM = 10240


def log_of(runs: Iterable[LineRun], words_for: Callable[[str], Sequence[str]], limit: int) -> str:
    """`words_for` spells a placeholder for a shell, and `limit` cuts each stream."""
    parts = []
    for line, stages, _ in runs:
        if not line.text:
            parts.append(f"# {line.label} has no command after substitutions\n")
            continue
        parts.append(f"# {line.label}\n{placeholders.fill_for_a_shell(line.text, words_for)}\n")
        parts += (part for ran in stages for part in _trace(ran, limit))
    return f"Command Output (stdout):\n--\n{''.join(parts)}\n--\n"


def _trace(ran: Ran, limit: int) -> Iterator[str]:
    outcome = ran.outcome
    yield f"# executed command: {shlex.join(ran.words)}\n"
    for name, data in (("stdout", outcome.stdout), ("stderr", outcome.stderr)):
        if data:
            yield framed(f"command {name}", data.decode(errors="replace"), limit)
    if outcome.crashed:
        yield f"# note: the command {outcome.ending}\n"
    if outcome.status:
        yield f"# error: command failed with exit status: {outcome.status}\n"
    if outcome.timed_out:
        yield "# error: command reached timeout: True\n"
