"""Say which known bugs a ptxas has, by assembling a canary for each and reading the result.

A bug is `present`, `absent`, or `unknown` where its canary gives neither its bad nor its good
result. The exit status is 0 whatever is found; to fail on a bug, use `require`.

examples:
  ptxprobe bugs
  ptxprobe bugs --ptxas all
  ptxprobe bugs neg-max 'packed-*' --ptxas 12.9 --format json
  ptxprobe require '!ptxas-bug-neg-max'
"""

from __future__ import annotations

import argparse
import fnmatch
import sys
from collections.abc import Sequence

from ptxprobe.bugs.catalogue import bug_names
from ptxprobe.bugs.probe import examine
from ptxprobe.cli import options
from ptxprobe.cli.machine_code import add_nvdisasm
from ptxprobe.errors import BadInput
from ptxprobe.reports.bugs import FORMATS, BugSurvey
from ptxprobe.reports.style import style_for
from ptxprobe.tools.ptxas.selection import select
from ptxprobe.values.report import BUG_PREFIX


def add_arguments(parser: argparse.ArgumentParser) -> None:
    text = "show only these bugs, each in full; * and ? are wildcards"
    parser.add_argument("names", nargs="*", metavar="BUG", help=text)
    options.add_ptxas(parser)
    options.add_format(parser, FORMATS)
    add_nvdisasm(parser)


def run(arguments: argparse.Namespace) -> int:
    names = _matching(arguments.names or ["*"])
    found = examine(select(arguments.ptxas), arguments.nvdisasm)
    chosen = [each for diagnoses in found for each in diagnoses if each.bug in names]
    survey = BugSurvey(chosen, in_full=bool(arguments.names))
    sys.stdout.write(FORMATS[arguments.format](survey, style_for(sys.stdout)))
    return 0


def _matching(patterns: Sequence[str]) -> set[str]:
    names: set[str] = set()
    for pattern in (each.removeprefix(BUG_PREFIX) for each in patterns):
        if not (matches := fnmatch.filter(bug_names(), pattern)):
            raise BadInput(
                f"no known bug is called {pattern}; choose from {', '.join(bug_names())}"
            )
        names.update(matches)
    return names
