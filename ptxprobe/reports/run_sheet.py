"""The sheet of a test run: its table, counts, sections and last line."""

from __future__ import annotations

import re
import shlex
from collections import Counter, defaultdict

from ptxprobe.gate.changes import CHANGED, FIXED, LOST_COVERAGE, Change, Decision
from ptxprobe.matrix.results import Result, Run, is_within
from ptxprobe.reports import run_notes
from ptxprobe.reports.changes import faults_of, sections_of
from ptxprobe.reports.coverage import coverage_sections
from ptxprobe.reports.sheet import BAD, GOOD, SKIPPED, WARNING, Cell, Row, Sheet
from ptxprobe.reports.style import count
from ptxprobe.values.checks import total

_WORK = ("assembled", "rejected", "cached", "matched", "launched", "interpreted")
_MOST_SINGLE_RERUNS = 5
_REGEX_SYNTAX = re.compile(r"[][\\^$*+?{}()|]")


def sheet_of(run: Run, decision: Decision) -> Sheet:
    """What every report format shows of `run`."""
    sections = (
        *(coverage_sections(run) if run.has_coverage else ()),
        *sections_of(decision),
        run_notes.crashes(run),
        run_notes.known_bugs(run),
        run_notes.beyond_built_in_tools(run),
        run_notes.missing_tools(run),
    )
    return Sheet(
        title="ptxprobe test",
        noun="test",
        passed=decision.passed,
        conclusion=_conclusion(run, decision),
        toolkits=tuple(toolkit.report for toolkit in run.toolkits),
        rows=_rows(run, decision),
        counts=_counts(run),
        sections=tuple(section for section in sections if section.lines),
        problem=_nothing_assembled(run, decision),
        reruns=_reruns(run),
    )


def _rows(run: Run, decision: Decision) -> tuple[Row, ...]:
    choices = {toolkit.report.version: toolkit.choice for toolkit in run.toolkits}
    cells: dict[str, dict[str, Cell]] = defaultdict(dict)
    for result in run.results:
        rerun = _rerun(run, result.test, choices[result.toolkit]) if result.failed else ""
        cells[result.test][result.toolkit] = _cell(result)._replace(rerun=rerun)
    for change in decision.changes:
        if change.kind not in (FIXED, CHANGED):
            row = cells[change.name]
            row[change.toolkit] = _changed_cell(row.get(change.toolkit, Cell("", BAD)), change)
    return tuple(Row(name, cells[name]) for name in sorted(cells))


def _cell(result: Result) -> Cell:
    tally = result.tally
    detail = f"{tally.assembled} assembled, {tally.launched} launched"
    detail += f", {tally.interpreted} interpreted" if tally.interpreted else ""
    cell = Cell(result.status, GOOD, detail, result.log, seconds=result.seconds)
    if result.failed:
        return cell._replace(tone=BAD)
    if result.status == "UNSUPPORTED":
        return cell._replace(tone=SKIPPED, detail=result.log, log="")
    if result.status != "PASS":
        return cell._replace(tone=WARNING)
    # lit calls it a pass when its guards kept ptxas out. The table must not look the same.
    return cell if tally.assembled or tally.rejected else cell._replace(label="PASS*", tone=WARNING)


def _changed_cell(cell: Cell, change: Change) -> Cell:
    if change.kind == LOST_COVERAGE:
        log = "\n".join((*change.notes, cell.log)).strip()
        return cell._replace(
            label="LOST", tone=BAD, detail=f"lost coverage: {change.detail}", log=log
        )
    detail = ": ".join((change.detail, *change.notes))
    return cell._replace(tone=BAD if change.fails_the_run else WARNING, detail=detail)


def _reruns(run: Run) -> tuple[str, ...]:
    """A command for each failure, or where there are many, one for each toolkit that has some."""
    choices = {toolkit.report.version: toolkit.choice for toolkit in run.toolkits}
    failures = [result for result in run.results if result.failed]
    if len(failures) <= _MOST_SINGLE_RERUNS:
        return tuple(_rerun(run, each.test, choices[each.toolkit]) for each in failures)
    filters = {"--filter": run.selection.filter, "--filter-out": run.selection.filter_out}
    options = [*run.options, *(f"{name}={regex}" for name, regex in filters.items() if regex)]
    failing = {result.toolkit for result in failures}
    return tuple(
        shlex.join(("ptxprobe", "test", *run.paths, *options, "--ptxas", choice, "-v"))
        for version, choice in choices.items()
        if version in failing
    )


def _rerun(run: Run, test: str, ptxas: str) -> str:
    """The command that runs one test again on one toolkit."""
    exactly = "^" + _REGEX_SYNTAX.sub(r"\\\g<0>", test) + "$"
    options = ("--ptxas", ptxas, "--filter", exactly, "--allow-empty-runs", "-v")
    scopes = zip(run.paths, run.selection.scopes, strict=False)
    paths = [path for path, scope in scopes if is_within(test, scope)] or run.paths
    return shlex.join(("ptxprobe", "test", *paths, *run.options, *options))


def _counts(run: Run) -> tuple[tuple[str, ...], ...]:
    heading = ("toolkit", "passed", "failed", "xfail", "unsupported", *_WORK, "not launched")
    table: list[tuple[str, ...]] = [heading]
    for version in run.versions:
        results = [result for result in run.results if result.toolkit == version]
        statuses = Counter(result.status for result in results)
        tally = total(result.tally for result in results)
        numbers = (
            sum(result.passed for result in results),
            sum(result.failed for result in results),
            statuses["XFAIL"],
            statuses["UNSUPPORTED"],
            *(getattr(tally, name) for name in _WORK),
            tally.skipped,
        )
        table.append((version, *(f"{number:,}" for number in numbers)))
    return tuple(table)


def _nothing_assembled(run: Run, decision: Decision) -> str:
    idle = decision.idle_toolkits
    if len(idle) == len(run.toolkits):
        return "nothing was assembled, so this run proves nothing about ptxas"
    return f"nothing was assembled on {', '.join(idle)}" if idle else ""


def _conclusion(run: Run, decision: Decision) -> str:
    faults = faults_of(decision)
    if decision.idle_toolkits and not faults:  # Otherwise the failures are why.
        faults.append(_nothing_assembled(run, decision))
    tally = total(result.tally for result in run.results)
    work = [
        f"{count(tally.assembled, 'module')} assembled",
        f"{count(tally.launched, 'kernel')} launched",
    ]
    if tally.interpreted:
        work.append(f"{tally.interpreted:,} interpreted")
    if tally.skipped:
        work.append(f"{count(tally.skipped, 'launch', 'launches')} skipped")
    return "; ".join(filter(None, (", ".join(faults), ", ".join(work), _fast_share(run))))


def _fast_share(run: Run) -> str:
    lines = sum(result.lines for result in run.results)
    fast = sum(result.fast_lines for result in run.results)
    # Rounded down, so that 100% means all.
    return f"{100 * fast // lines}% of {count(lines, 'line')} on the fast path" if lines else ""
