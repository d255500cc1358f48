"""FileCheck: LLVM's, or else one built on the `filecheck` package."""

from __future__ import annotations

from ptxprobe.tools.declaration import Command, Tool

TYPE_CHECKING = False  # Importing typing would take a third of `configure`'s time.
if TYPE_CHECKING:
    from ptxprobe.tools.call import Call
    from ptxprobe.values.outcome import Outcome
    from ptxprobe.values.report import Report, ToolReport


def _probe(ptxas: Report | None, choice: str | None) -> ToolReport:
    from ptxprobe.tools.filecheck.probe import probe

    return probe(ptxas, choice)


def _run(call: Call) -> Outcome:
    from ptxprobe.tools.filecheck.run import run

    return run(call)


TOOL = Tool(
    commands=(
        Command("FileCheck", _run, needs=("filecheck",), is_repeatable=True, is_matcher=True),
    ),
    probe=_probe,
    features=("filecheck", "filecheck-llvm"),
    choice="LLVM's FileCheck, or `python` for the filecheck package",
)
