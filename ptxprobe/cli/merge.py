"""Join the results of shards into one report and one verdict.

A missing or duplicated shard is an error.

examples:
  ptxprobe merge shard-*.json --baseline baseline.json --html report.html
  ptxprobe merge results/ --output baseline.json
"""

from __future__ import annotations

import argparse
import os

from ptxprobe.cli import conclude
from ptxprobe.errors import BadInput
from ptxprobe.inputs import files_in
from ptxprobe.matrix import results
from ptxprobe.matrix.merge import merge


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths", nargs="+", metavar="PATH", help="saved by `test --output`, or a folder of those"
    )
    conclude.add_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    # One path at a time, so that a file named twice counts as a duplicate.
    files = [file for path in arguments.paths for file in files_in([path], [".json"])]
    if not files:
        raise BadInput(f"no .json files in {', '.join(map(os.fspath, arguments.paths))}")
    whole = merge([(file, results.load(file)) for file in files])
    return conclude.conclude(arguments, whole, is_every_toolkit=True)
