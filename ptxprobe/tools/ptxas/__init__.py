"""ptxas: choosing one, asking what it supports, and assembling with it."""

from __future__ import annotations

from ptxprobe.tools.declaration import Command, Tool

TYPE_CHECKING = False  # Importing typing would take a third of `configure`'s time.
if TYPE_CHECKING:
    from ptxprobe.tools.call import Call
    from ptxprobe.values.outcome import Outcome


def _run(call: Call) -> Outcome:
    from ptxprobe.tools.ptxas.run import run

    return run(call)


def _verify(call: Call) -> Outcome:
    from ptxprobe.tools.ptxas.run import verify

    return verify(call)


def _auto(call: Call) -> Outcome:
    from ptxprobe.tools.ptxas.auto import run

    return run(call)


TOOL = Tool(
    commands=(
        Command("%ptxas-verify", _verify, needs=("ptxas",)),
        Command("%ptxas-auto", _auto, needs=("ptxas",)),
        Command("%ptxas", _run, needs=("ptxas",), always_reads_stdin=False),
    )
)
