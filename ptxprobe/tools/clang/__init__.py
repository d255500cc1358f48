"""clang, for CUDA and OpenCL sources."""

from __future__ import annotations

from ptxprobe.tools.declaration import Command, Tool

TYPE_CHECKING = False  # Importing typing would take a third of `configure`'s time.
if TYPE_CHECKING:
    from ptxprobe.tools.call import Call
    from ptxprobe.values.outcome import Outcome
    from ptxprobe.values.report import Report, ToolReport


def _probe(ptxas: Report | None, choice: str | None) -> ToolReport:
    from ptxprobe.tools.clang.probe import probe

    return probe(ptxas, choice)


def _run(call: Call) -> Outcome:
    from ptxprobe.tools.native import run_native

    return run_native(call)


TOOL = Tool(
    commands=(
        Command(
            "clang",
            _run,
            needs=("clang",),
            is_repeatable=True,
            always_reads_stdin=False,
            relatives=("clang++",),
        ),
    ),
    probe=_probe,
    features=("clang", "clang-{n}", "clang-ge-{n}", "clang-{sm}", "clang-isa-{isa}", "clang-cir"),
    choice="a clang, in place of the newest found",
    is_slow=True,
    shorthands=(("%clang_cc1", "clang -cc1 -nostdsysteminc"), ("%clang", "clang")),
)
