"""Evaluate a lit boolean expression: status 0 if it holds, 1 if not, 2 if a name is unknown.

With several toolkits, it must hold on all.

examples:
  ptxprobe require 'ptxas-sm_90a && ptxas-isa-8.0'
  ptxprobe require ptxas-has-wgmma --ptxas all
  ptxprobe require gpu-sm_80 || echo 'no GPU tests on this machine'
"""

from __future__ import annotations

import argparse
import sys

from ptxprobe.cli import options
from ptxprobe.features.requirement import judge
from ptxprobe.features.toolchain import Toolchain
from ptxprobe.reports import requirement
from ptxprobe.reports.style import style_for
from ptxprobe.tools.ptxas.selection import select


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("expression", nargs="+", metavar="EXPR")
    options.add_ptxas(parser)
    options.add_format(parser)
    options.add_companions(parser)


def run(arguments: argparse.Namespace) -> int:
    expression, choices = " ".join(arguments.expression), options.companion_choices(arguments)
    judgements = [judge(expression, Toolchain(ptxas, choices)) for ptxas in select(arguments.ptxas)]
    if arguments.format == "json":
        sys.stdout.write(requirement.as_json(judgements))
    else:
        sys.stdout.write(requirement.as_text(judgements, style_for(sys.stdout)))
    return 0 if all(judgement.holds for judgement in judgements) else 1
