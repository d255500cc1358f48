"""Find and mend wrong ptxas guards in lit tests. It needs no ptxas, llc or lit config.

examples:
  ptxprobe lint llvm/test/CodeGen/NVPTX
  ptxprobe lint test/ --diff                 what --fix would change
  ptxprobe lint test/ --fix
  ptxprobe lint test/ --fix --retarget       also move off SMs that toolkits have dropped
  ptxprobe lint test/ --ptxas 12.0-12.9      judge by these toolkits only
  ptxprobe lint test/ --ignore march --ignore test/old.ll:3
  ptxprobe lint test/ --coverage             which toolkits the build bots need

rules:
  unknown-feature  a ptxas... name that can never be defined
  exact-version    ptxas-12.8 where a capability is meant
  never-true       no toolkit satisfies the guard
  too-weak         on some toolkit the guard holds and the command cannot work
  missing-arch     the target is above some toolkit's default -arch
  low-isa          llc 22 refuses the ISA as too low for the SM
  syntax           lit cannot parse it
  march            -march=nvptx where -mtriple is meant (a note; see --mtriple)
  dropped-sm       a newer -arch would keep the command running (an offer; see --retarget)

A comment `ptxprobe: ignore[RULE]` silences the directive below it.
"""

from __future__ import annotations

import argparse
import gc
import sys

from ptxprobe.cli import options
from ptxprobe.errors import BadInput
from ptxprobe.lint import files, toolkit_sets
from ptxprobe.lint.batch import Chore, lint_all
from ptxprobe.lint.coverage import coverage_of
from ptxprobe.lint.findings import Rule
from ptxprobe.lint.saving import write_changes
from ptxprobe.lint.silence import Silence
from ptxprobe.reports import findings as render
from ptxprobe.reports.style import style_for

_OBJECTS_BETWEEN_COLLECTIONS = 50_000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="PATH", help="test files, or folders of them")
    parser.add_argument("--fix", action="store_true", help="rewrite the files")
    parser.add_argument(
        "--diff", action="store_true", help="print what --fix would change, and write nothing"
    )
    parser.add_argument(
        "--retarget",
        action="store_true",
        help="list, or with --fix change, the sound guards that name an SM which is gone",
    )
    parser.add_argument(
        "--mtriple",
        action="store_true",
        help="list each -march, or with --fix replace it by -mtriple where that is safe",
    )
    parser.add_argument(
        "--coverage",
        action="store_true",
        help="count the commands that each toolkit runs, and name the fewest that run them all",
    )
    parser.add_argument(
        "--ptxas",
        action="append",
        default=[],
        metavar="RANGE",
        help="judge by these: 12.4, 12, 12.0-12.9, 12.4-, all (the default), "
        "or none for a machine with no ptxas; repeat it for several",
    )
    parser.add_argument(
        "--ignore",
        action="append",
        default=[],
        metavar="RULE|FILE:LINE",
        help="neither report nor mend it; repeat it for several",
    )
    parser.add_argument(
        "-v",
        "--verbose",
        action="store_true",
        help="list every note and offer, and the commands that were not analysed",
    )
    options.add_format(parser, ("text", "json", "github"))


def run(arguments: argparse.Namespace) -> int:
    if arguments.diff and arguments.format != "text":
        raise BadInput(f"--diff prints a patch, so it cannot go with --format {arguments.format}")
    scope = toolkit_sets.chosen(arguments.ptxas)
    asked = {Rule.DROPPED_SM: arguments.retarget, Rule.MARCH: arguments.mtriple}
    requested = frozenset(rule for rule, is_asked in asked.items() if is_asked)
    criteria = files.Criteria(scope, Silence.from_options(arguments.ignore), requested)
    paths = files.tests_in(arguments.paths)
    if not paths:
        raise BadInput(f"no test files in {', '.join(arguments.paths)}; name the files themselves")

    # A review makes many short-lived objects, and few cycles.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    results = lint_all(paths, Chore(criteria, mends=arguments.fix or arguments.diff))
    shown = options.with_progress(results, len(paths), "files")
    by_path = {each.review.file: each for each in shown}
    reviews = [by_path[path].review for path in paths]
    changes = [change for path in paths if (change := by_path[path].change)]

    commands = [command for review in reviews for command in review.commands]
    coverage = coverage_of(commands, scope) if arguments.coverage else None
    lint = render.LintReport(reviews, scope, coverage, requested, arguments.verbose)
    if arguments.diff:
        sys.stdout.buffer.writelines(render.as_patch(*change) for change in changes)
        unmended = lint._replace(reviews=[review._replace(mended=()) for review in reviews])
        sys.stderr.write("after this patch:\n" * bool(changes) + _text(unmended, arguments))
        return 1 if changes or lint.errors else 0
    write_changes(changes)
    renderers = {"json": render.as_json, "github": render.as_annotations}
    renderer = renderers.get(arguments.format)
    sys.stdout.write(renderer(lint) if renderer else _text(lint, arguments))
    return 1 if lint.errors else 0


def _text(lint: render.LintReport, arguments: argparse.Namespace) -> str:
    style = style_for(sys.stderr if arguments.diff else sys.stdout)
    return render.as_text(lint, style)
