"""The end that `test` and `merge` share: the gate and the reports."""

from __future__ import annotations

import argparse

from ptxprobe import documents
from ptxprobe.cli import publish
from ptxprobe.errors import BadInput
from ptxprobe.matrix import gate, results
from ptxprobe.reports import text
from ptxprobe.reports.run_sheet import sheet_of


def add_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("the gate")
    group.add_argument(
        "--baseline",
        type=results.load,
        metavar="FILE",
        help="fail only on new failures and lost coverage, beside results saved by --output",
    )
    group.add_argument(
        "--allow-empty-runs", action="store_true", help="pass even if nothing was assembled"
    )
    publish.add_arguments(parser, "save the results, for --baseline or merge")


def conclude(arguments: argparse.Namespace, run: results.Run, *, is_every_toolkit: bool) -> int:
    """`is_every_toolkit` says that no other run is going to cover the rest of the baseline."""
    verdict = gate.judge(run, arguments.baseline, may_be_empty=arguments.allow_empty_runs)
    if is_every_toolkit and verdict.left_out:
        missing = " ".join(verdict.left_out)
        raise BadInput(
            f"the baseline has {missing}, for which results are missing.\n"
            f"Run those too (`ptxprobe install {missing}`), or save the baseline again."
        )
    sheet = sheet_of(run, verdict)

    def as_json(is_saved: bool) -> str:
        if is_saved:
            return results.dump(run)
        judged = {
            "passed": verdict.passed,
            "conclusion": sheet.conclusion,
            "changes": [change._asdict() for change in verdict.changes],
        }
        return documents.dump(results.KIND, {**judged, **results.to_json(run, stable=False)})

    return publish.publish(arguments, sheet, lambda style: text.render(sheet, style), as_json)
