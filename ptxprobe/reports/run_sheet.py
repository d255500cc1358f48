"""The sheet of a test run."""

from __future__ import annotations

import re
import shlex
from collections import Counter, defaultdict
from collections.abc import Iterator

from ptxprobe.lit.bundled import NOTHING_ASSEMBLED
from ptxprobe.matrix import gate
from ptxprobe.matrix.results import Result, Run, is_within
from ptxprobe.reports.sheet import BAD, GOOD, SKIPPED, WARNING, Cell, Row, Section, Sheet
from ptxprobe.reports.style import count
from ptxprobe.toolkits.find import INSTALLED
from ptxprobe.values.checks import total
from ptxprobe.values.report import Report
from ptxprobe.values.spans import spans

_TITLES = {
    gate.NEW_FAILURE: "New failures",
    gate.LOST_COVERAGE: "Lost coverage",
    gate.KNOWN_FAILURE: "Failing in the baseline too",
    gate.FIXED: "Fixed since the baseline",
}
_NOUNS = {
    gate.FAILURE: ("failure", "failures"),
    gate.NEW_FAILURE: ("new failure", "new failures"),
    gate.LOST_COVERAGE: ("case of lost coverage", "cases of lost coverage"),
}


def sheet_of(run: Run, verdict: gate.Verdict) -> Sheet:
    reports = {toolkit.report.version: toolkit.report for toolkit in run.toolkits}
    cells: dict[str, dict[str, Cell]] = defaultdict(dict)
    for result in run.results:
        rerun = _rerun(run, result, reports[result.toolkit]) if result.failed else ""
        cells[result.test][result.toolkit] = _cell(result)._replace(rerun=rerun)
    for change in verdict.changes:
        row = cells[change.test]
        cell = row.get(change.toolkit, Cell("", BAD))
        if change.kind == gate.LOST_COVERAGE:
            cell = cell._replace(label="LOST", tone=BAD, detail=f"lost coverage: {change.detail}")
        elif change.kind != gate.FIXED:
            cell = cell._replace(
                tone=BAD if change.fails_the_run else WARNING, detail=change.detail
            )
        row[change.toolkit] = cell
    sections = (*_changes(verdict), _known_bugs(run), _not_run(run))
    return Sheet(
        title="ptxprobe test",
        noun="test",
        passed=verdict.passed,
        conclusion=_conclusion(run, verdict),
        toolkits=tuple(reports.values()),
        rows=tuple(Row(name, cells[name]) for name in sorted(cells)),
        counts=_counts(run),
        sections=tuple(section for section in sections if section.lines),
        problem=NOTHING_ASSEMBLED if verdict.assembled_nothing else "",
    )


def _cell(result: Result) -> Cell:
    tally = result.tally
    detail = f"{tally.assembled} assembled, {tally.launched} launched"
    cell = Cell(result.status, GOOD, detail, result.log, seconds=result.seconds)
    if result.failed:
        return cell._replace(tone=BAD)
    if result.status == "UNSUPPORTED":
        return cell._replace(tone=SKIPPED, detail=result.log, log="")
    if result.status != "PASS":
        return cell._replace(tone=WARNING)
    # lit calls it a pass when its guards kept ptxas out. The table must not look the same.
    return cell if tally.assembled or tally.rejected else cell._replace(label="PASS*", tone=WARNING)


def _rerun(run: Run, result: Result, ptxas: Report) -> str:
    choice = ptxas.version if ptxas.origin == INSTALLED or not ptxas.path else ptxas.path
    exactly = "^" + re.sub(r"([][\\^$*+?{}()|])", r"\\\1", result.test) + "$"
    options = ("--ptxas", choice, "--filter", exactly, "--allow-empty-runs", "-v")
    scopes = zip(run.paths, run.selection.scopes, strict=False)
    paths = [path for path, scope in scopes if is_within(result.test, scope)][:1] or run.paths
    return shlex.join(("ptxprobe", "test", *paths, *run.options, *options))


def _counts(run: Run) -> tuple[tuple[str, ...], ...]:
    heading = ("toolkit", "passed", "failed", "xfail", "unsupported")
    work = ("assembled", "rejected", "cached", "matched", "launched", "interpreted", "not launched")
    table: list[tuple[str, ...]] = [(*heading, *work)]
    for toolkit in run.toolkits:
        results = [result for result in run.results if result.toolkit == toolkit.report.version]
        statuses = Counter("FAIL" if result.failed else result.status for result in results)
        passed = statuses["PASS"] + statuses["FLAKYPASS"]
        numbers = (passed, statuses["FAIL"], statuses["XFAIL"], statuses["UNSUPPORTED"])
        tally = total(result.tally for result in results)
        table.append((toolkit.report.version, *(f"{number:,}" for number in (*numbers, *tally))))
    return tuple(table)


def _conclusion(run: Run, verdict: gate.Verdict) -> str:
    kinds = Counter(change.kind for change in verdict.changes if change.fails_the_run)
    faults = [count(number, *_NOUNS[kind]) for kind, number in kinds.items()]
    faults += [NOTHING_ASSEMBLED] if verdict.assembled_nothing and not faults else []
    tally = total(result.tally for result in run.results)
    work = (
        f"{count(tally.assembled, 'module')} assembled, {count(tally.launched, 'kernel')} launched"
    )
    if tally.skipped:
        work += f", {count(tally.skipped, 'launch', 'launches')} skipped"
    return "; ".join([", ".join(faults), work] if faults else [work])


def _changes(verdict: gate.Verdict) -> Iterator[Section]:
    upgrades = (f"{new} is compared with {old}" for new, old in verdict.compared if new != old)
    yield Section("Baseline", (*upgrades, *(f"{old} was not run" for old in verdict.left_out)))
    for kind, title in _TITLES.items():
        changes = (change for change in verdict.changes if change.kind == kind)
        yield Section(title, tuple(f"{c.test} on {c.toolkit}: {c.detail}" for c in changes))


def _known_bugs(run: Run) -> Section:
    toolkits: dict[tuple[str, str, bool], list[str]] = defaultdict(list)
    for result in run.results:
        if result.known_bug:
            key = (result.test, result.known_bug, result.status == "XFAIL")
            toolkits[key].append(result.toolkit)
    versions = [toolkit.report.version for toolkit in run.toolkits]
    lines = (
        f"{spans(having, versions)}: {bug} ({test}; "
        f"{'reproduced' if is_seen else 'known for this release, but could not be run here'})"
        for (test, bug, is_seen), having in toolkits.items()
    )
    return Section("Known ptxas bugs", tuple(lines))


def _not_run(run: Run) -> Section:
    """What to install, for the tests that a missing or old companion kept from running."""
    advice = {toolkit.report.version: toolkit.advice for toolkit in run.toolkits}
    tests: dict[tuple[str, str], set[str]] = defaultdict(set)
    for result in run.results:
        reason = result.log.partition("unavailable features: ")[2]
        needs = re.findall(r"(?<![\w!-])([a-z]+)(?:-ge-[0-9]+)?(?![\w-])", reason)
        for tool in {*needs, *(["gpu"] if result.tally.skipped else [])}:
            if tool in advice[result.toolkit]:
                tests[tool, advice[result.toolkit][tool]].add(result.test)
    lines = (
        f"{tool}, for {count(len(names), 'test')}: {text}" for (tool, text), names in tests.items()
    )
    return Section("Missing or too old", tuple(sorted(lines)))
