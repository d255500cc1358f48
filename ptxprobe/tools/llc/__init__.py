"""llc: the program that the user chose, or else one built on llvmlite."""

from __future__ import annotations

from ptxprobe.tools.declaration import Command, Tool

TYPE_CHECKING = False  # Importing typing would take a third of `configure`'s time.
if TYPE_CHECKING:
    from ptxprobe.tools.call import Call
    from ptxprobe.values.outcome import Outcome
    from ptxprobe.values.report import Report, ToolReport


def _probe(ptxas: Report | None, choice: str | None) -> ToolReport:
    from ptxprobe.tools.llc.probe import probe

    return probe(ptxas, choice)


def _run(call: Call) -> Outcome:
    from ptxprobe.tools.llc.run import run

    return run(call)


TOOL = Tool(
    commands=(Command("llc", _run, needs=("llc",), is_repeatable=True, relatives=("opt",)),),
    probe=_probe,
    features=("llc", "llc-{n}", "llc-ge-{n}", "llc-{sm}", "llc-isa-{isa}", "llc-llvmlite"),
    choice="an llc, in place of llvmlite's back end",
)
