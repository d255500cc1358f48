"""A SYCL compiler with an NVPTX target: Intel's icpx, or the clang++ of intel/llvm."""

from __future__ import annotations

from ptxprobe.tools.declaration import Command, Tool

TYPE_CHECKING = False  # Importing typing would take a third of `configure`'s time.
if TYPE_CHECKING:
    from ptxprobe.tools.call import Call
    from ptxprobe.values.outcome import Outcome
    from ptxprobe.values.report import Report, ToolReport


def _probe(ptxas: Report | None, choice: str | None) -> ToolReport:
    from ptxprobe.tools.sycl.probe import probe

    return probe(choice)


def _run(call: Call) -> Outcome:
    from ptxprobe.tools.sycl.run import run

    return run(call)


TOOL = Tool(
    # Not repeatable, since it assembles. The compiler's part is shared by `reuse.py`.
    commands=(Command("%sycl", _run, needs=("sycl", "ptxas"), always_reads_stdin=False),),
    probe=_probe,
    features=("sycl", "sycl-{sm}", "sycl-isa-{isa}", "sycl-bug-reqntid-3d"),
    choice="a SYCL compiler or its installation folder, in place of the icpx found",
    is_slow=True,
)
