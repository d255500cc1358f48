"""libnvvm, NVIDIA's compiler from NVVM IR to PTX."""

from __future__ import annotations

from ptxprobe.tools.declaration import Command, Tool

TYPE_CHECKING = False  # Importing typing would take a third of `configure`'s time.
if TYPE_CHECKING:
    from ptxprobe.tools.call import Call
    from ptxprobe.values.outcome import Outcome
    from ptxprobe.values.report import Report, ToolReport


def _probe(ptxas: Report | None, choice: str | None) -> ToolReport:
    from ptxprobe.tools.nvvm.probe import probe

    return probe(ptxas, choice)


def _run(call: Call) -> Outcome:
    from ptxprobe.tools.nvvm.run import run

    return run(call)


TOOL = Tool(
    commands=(Command("%nvvm", _run, needs=("nvvm",), is_repeatable=True),),
    probe=_probe,
    features=(
        "nvvm",
        "nvvm-ir-{n}",
        "nvvm-{sm}",
        "nvvm-isa-{isa}",
        "nvvm-opaque-{sm}",
        "nvvm-libdevice",
        "nvvm-lto",
        "nvvm-cuda-core",
    ),
    choice="a libnvvm, in place of the one beside ptxas",
    is_slow=True,
)
