"""Print what a ptxas supports, with the GPU and the compilers beside it.

examples:
  ptxprobe
  ptxprobe --ptxas 12.4 --format features
  ptxprobe --instructions --family 'tcgen05*' --sm 'sm_1??a'
  ptxprobe --bugs --format json > today.json
  ptxprobe --format lit > ptxas.cfg.py
"""

from __future__ import annotations

import argparse
import sys
from functools import partial

from ptxprobe.cli import options
from ptxprobe.errors import PtxprobeError
from ptxprobe.process.threads import in_parallel
from ptxprobe.reports.features import FORMATS, Subject
from ptxprobe.reports.style import style_for
from ptxprobe.tools.ptxas.selection import deepen, select
from ptxprobe.tools.registry import COMPANIONS, probe_companion
from ptxprobe.values.report import Report, ToolReport


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_ptxas(parser)
    options.add_format(parser, FORMATS)
    parser.add_argument("--bugs", action="store_true", help="add the known bugs that it has")
    grid = parser.add_argument_group("instruction families (each of these turns them on)")
    grid.add_argument("--instructions", action="store_true", help="add the family x SM grid")
    grid.add_argument("--lowest-isa", action="store_true", help="find each one's lowest PTX ISA")
    for name in ("family", "sm"):
        text = f"show only this {name.replace('sm', 'SM')} in the grid; * and ? are wildcards"
        grid.add_argument(f"--{name}", action="extend", type=_listed, default=[], help=text)
    options.add_companions(parser)


def run(arguments: argparse.Namespace) -> int:
    is_snippet = arguments.format == "lit"
    toolkits = [options.one_ptxas(arguments)] if is_snippet else select(arguments.ptxas)
    instructions = bool(arguments.instructions or arguments.family or arguments.sm)
    choices = options.companion_choices(arguments)
    if arguments.bugs:
        from ptxprobe.bugs.probe import all_with_bugs

        toolkits = all_with_bugs(toolkits, choices.get("nvdisasm"))
    subjects = [
        Subject(
            deepen(ptxas, instructions=instructions, lowest_isas=arguments.lowest_isa),
            []
            if is_snippet
            else list(in_parallel(partial(_companion, ptxas, choices), COMPANIONS)),
            arguments.family,
            arguments.sm,
        )
        for ptxas in toolkits
    ]
    sys.stdout.write(FORMATS[arguments.format](subjects, style_for(sys.stdout)))
    return 0


def _companion(ptxas: Report, choices: dict[str, str], name: str) -> ToolReport:
    """A broken tool that nobody asked for is one line of the report, not the end of it."""
    try:
        return probe_companion(name, ptxas, choices.get(name))
    except PtxprobeError as error:
        if name in choices:
            raise
        return ToolReport(name, advice=f"broken: {error}")


def _listed(text: str) -> list[str]:
    return text.split(",")
