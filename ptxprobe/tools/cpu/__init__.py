"""The reference interpreter, on which `%cpu-run` launches PTX with no GPU and no ptxas."""

from __future__ import annotations

from ptxprobe.tools.declaration import Command, Tool

TYPE_CHECKING = False  # Importing typing would take a third of `configure`'s time.
if TYPE_CHECKING:
    from ptxprobe.tools.call import Call
    from ptxprobe.values.outcome import Outcome


def _run(call: Call) -> Outcome:
    from ptxprobe.tools.cpu.run import run

    return run(call)


TOOL = Tool(commands=(Command("%cpu-run", _run),))
