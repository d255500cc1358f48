"""Join the results of shards into one report, and gate the whole.

A missing or duplicated shard is an error.

examples:
  ptxprobe merge shard-*.json --baseline baseline.json --html report.html
  ptxprobe merge results/ --output baseline.json
"""

from __future__ import annotations

import argparse

from ptxprobe.cli import gating
from ptxprobe.inputs import files_in
from ptxprobe.matrix import results_json
from ptxprobe.matrix.merge import merge


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths", nargs="+", metavar="PATH", help="saved by `test --output`, or a folder of those"
    )
    gating.add_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    # One path at a time, so that a file named twice counts as a duplicate.
    files = [file for path in arguments.paths for file in files_in([path], [".json"])]
    whole = merge([(file, results_json.load(file)) for file in files])
    return gating.gate_and_publish(arguments, whole, is_every_toolkit=True)
