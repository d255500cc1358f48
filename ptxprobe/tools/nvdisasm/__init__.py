"""nvdisasm, which shows the machine code (SASS) that ptxas made."""

from __future__ import annotations

from ptxprobe.tools.declaration import Command, Tool

TYPE_CHECKING = False  # Importing typing would take a third of `configure`'s time.
if TYPE_CHECKING:
    from ptxprobe.tools.call import Call
    from ptxprobe.values.outcome import Outcome
    from ptxprobe.values.report import Report, ToolReport


def _probe(ptxas: Report | None, choice: str | None) -> ToolReport:
    from ptxprobe.tools.nvdisasm.probe import probe

    return probe(choice)


def _sass(call: Call) -> Outcome:
    from ptxprobe.tools.nvdisasm.run import run

    return run(call)


def _native(call: Call) -> Outcome:
    from ptxprobe.tools.nvdisasm.native_instructions import run

    return run(call)


TOOL = Tool(
    commands=(
        Command("%sass-native", _native, needs=("ptxas", "nvdisasm"), always_reads_stdin=False),
        Command("%sass", _sass, needs=("ptxas", "nvdisasm")),
    ),
    probe=_probe,
    features=("nvdisasm", "nvdisasm-{sm}"),
    choice="an nvdisasm, in place of the newest found",
    is_slow=True,
)
