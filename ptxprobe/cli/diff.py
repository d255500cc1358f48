"""Show the ptxas features gained and lost from A to B, and the known bugs that come and go.

Each is a version, a path to ptxas, or a report saved with `--format json`. The exit status is 0
whatever the difference, unless --fail-on-loss is given. Bugs are compared unless a report was
saved without --bugs.

examples:
  ptxprobe diff 12.9 13.0
  ptxprobe diff last-week.json /usr/local/cuda/bin/ptxas --instructions
"""

from __future__ import annotations

import argparse
import os
import sys

from ptxprobe import documents
from ptxprobe.bugs.probe import all_with_bugs
from ptxprobe.cli import options
from ptxprobe.cli.machine_code import add_nvdisasm
from ptxprobe.errors import BadInput
from ptxprobe.features.difference import difference
from ptxprobe.reports.difference import FORMATS
from ptxprobe.reports.features import KIND
from ptxprobe.reports.style import style_for
from ptxprobe.tools.ptxas.selection import deepen, select
from ptxprobe.values.report import Report
from ptxprobe.values.report_json import from_json


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("old", metavar="A")
    parser.add_argument("new", metavar="B")
    parser.add_argument(
        "--instructions",
        action="store_true",
        help="compare instruction families too; the default where a saved report has them",
    )
    parser.add_argument(
        "--fail-on-loss", action="store_true", help="exit 1 if B lacks an ability that A has"
    )
    options.add_format(parser, FORMATS)
    add_nvdisasm(parser)


def run(arguments: argparse.Namespace) -> int:
    operands = (arguments.old, arguments.new)
    saved = {name: documents.load(name, KIND, from_json) for name in operands if _is_saved(name)}
    lacking = [name for name, report in saved.items() if report.families is None]
    if arguments.instructions and lacking:
        raise BadInput(f"{lacking[0]} was saved without --instructions; save it again with that")
    instructions = arguments.instructions or bool(saved and not lacking)

    def report_of(name: str) -> Report:
        if name == "all":
            raise BadInput("diff compares two toolkits, so neither can be `all`")
        return saved.get(name) or deepen(select([name])[0], instructions=instructions)

    reports = list(map(report_of, operands))
    if all(report.bugs is not None for report in saved.values()):
        reports = all_with_bugs(reports, arguments.nvdisasm)
    found = difference(*reports)
    sys.stdout.write(FORMATS[arguments.format](found, style_for(sys.stdout)))
    return 1 if arguments.fail_on_loss and found.loses_an_ability else 0


def _is_saved(name: str) -> bool:
    is_data = os.path.isfile(name) and not os.access(name, os.X_OK) and "ptxas" not in name
    return name.lower().endswith(".json") or is_data
