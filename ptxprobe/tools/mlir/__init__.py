"""MLIR: mlir-opt, the mlir-translate beside it, and the PTX inside their output."""

from __future__ import annotations

from ptxprobe.tools.declaration import Command, Tool

TYPE_CHECKING = False  # Importing typing would take a third of `configure`'s time.
if TYPE_CHECKING:
    from ptxprobe.tools.call import Call
    from ptxprobe.values.outcome import Outcome
    from ptxprobe.values.report import Report, ToolReport


def _probe(ptxas: Report | None, choice: str | None) -> ToolReport:
    from ptxprobe.tools.mlir.probe import probe

    return probe(choice)


def _optimise(call: Call) -> Outcome:
    from ptxprobe.tools.mlir.run import run

    return run(call)


def _translate(call: Call) -> Outcome:
    from ptxprobe.tools.mlir.run import translate

    return translate(call)


def _extract(call: Call) -> Outcome:
    from ptxprobe.tools.mlir.objects import run

    return run(call)


TOOL = Tool(
    commands=(
        Command("mlir-opt", _optimise, needs=("mlir",), is_repeatable=True),
        Command("mlir-translate", _translate, needs=("mlir-translate",), is_repeatable=True),
        Command("%mlir-ptx", _extract, is_repeatable=True),
    ),
    probe=_probe,
    features=(
        *("mlir", "mlir-{n}", "mlir-ge-{n}", "mlir-{sm}", "mlir-isa-{isa}"),
        *("mlir-translate", "mlir-starts-ptxas", "mlir-bug-dynamic-shared"),
    ),
    choice="an mlir-opt, in place of the newest found",
    is_slow=True,
)
