"""The GPU, on which `%gpu-run` launches what ptxas made."""

from __future__ import annotations

from ptxprobe.tools.declaration import Command, Tool

TYPE_CHECKING = False  # Importing typing would take a third of `configure`'s time.
if TYPE_CHECKING:
    from ptxprobe.tools.call import Call
    from ptxprobe.values.outcome import Outcome
    from ptxprobe.values.report import Report, ToolReport


def _probe(ptxas: Report | None, choice: str | None) -> ToolReport:
    from ptxprobe.tools.gpu.probe import probe

    return probe(ptxas, choice)


def _run(call: Call) -> Outcome:
    from ptxprobe.tools.gpu.run import run

    return run(call)


TOOL = Tool(
    commands=(Command("%gpu-run", _run, needs=("ptxas", "gpu")),),
    probe=_probe,
    features=("gpu", "gpu-{sm}", "gpu-mps"),
    choice="only `none`; CUDA_VISIBLE_DEVICES chooses among devices",
)
