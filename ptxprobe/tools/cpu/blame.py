"""After a wrong result on a GPU, ask the interpreter whose fault it is."""

from __future__ import annotations

import textwrap
from typing import NamedTuple

from ptxprobe.errors import BrokenTool
from ptxprobe.launch.plan import Plan
from ptxprobe.launch.results import Execution, Verdict
from ptxprobe.tools.cpu.run import interpret_module


class Blame(NamedTuple):
    is_ptx_right: bool | None
    """Whether the PTX computes the expected values; None if the interpreter cannot tell."""
    message: str


def whose_fault(ptx: bytes, plan: Plan, held: int, timeout: float) -> Blame:
    """`held` is the number of launches that held on the GPU before the one that did not."""
    up_to_it = plan._replace(launches=plan.launches[: held + 1], returned=())
    try:
        found = interpret_module(ptx, up_to_it, timeout)
    except BrokenTool as error:  # The GPU's answer stands, whatever becomes of this one.
        found = Execution(Verdict.UNSUPPORTED, str(error))
    detail = textwrap.indent(found.message, "  ")
    if found.verdict is Verdict.OK:
        return Blame(
            True,
            "On the interpreter the PTX computes the expected values, "
            "so ptxas or the driver is at fault.",
        )
    if found.verdict in (Verdict.MISMATCH, Verdict.HAZARD, Verdict.FAULT):
        return Blame(
            False,
            f"On the interpreter the PTX fails too, so the compiler or the test is at fault:"
            f"\n{detail}",
        )
    return Blame(None, f"The interpreter cannot tell whose fault it is:\n{detail}")
