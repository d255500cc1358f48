"""The end that `test` and `merge` share: gate the run, then write its reports."""

from __future__ import annotations

import argparse

from ptxprobe.cli import publish
from ptxprobe.gate.runs import decide
from ptxprobe.matrix import results_json
from ptxprobe.matrix.results import Run
from ptxprobe.reports import run_document, text
from ptxprobe.reports.run_sheet import sheet_of


def add_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("the gate")
    group.add_argument(
        "--baseline",
        type=results_json.load,
        metavar="FILE",
        help="fail only on new failures and lost coverage, beside results saved by --output",
    )
    group.add_argument(
        "--allow-empty-runs",
        action="store_true",
        help="pass even if nothing was assembled on a toolkit",
    )
    publish.add_arguments(parser, "save the results, for --baseline or merge")


def gate_and_publish(arguments: argparse.Namespace, run: Run, *, is_every_toolkit: bool) -> int:
    """Gate `run`, write its reports and return the exit status.

    `is_every_toolkit` says that no other run is going to cover the rest of the baseline.
    """
    decision = decide(run, arguments.baseline, may_be_empty=arguments.allow_empty_runs)
    if is_every_toolkit:
        decision.pairing.require_every_toolkit()
    sheet = sheet_of(run, decision)

    def as_json(is_saved: bool) -> str:
        if is_saved:
            return results_json.dump(run)
        return run_document.render(run, decision, sheet.conclusion)

    return publish.publish(arguments, sheet, lambda style: text.render(sheet, style), as_json)
