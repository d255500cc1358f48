"""The sheet of a `verify` run, from which the HTML, Markdown and JUnit reports are made."""

from __future__ import annotations

import functools
from collections import Counter, defaultdict
from collections.abc import Sequence

from ptxprobe.gate import changes
from ptxprobe.gate.changes import Change
from ptxprobe.reports.changes import faults_of
from ptxprobe.reports.sheet import BAD, GOOD, SKIPPED, WARNING, Cell, Panel, Row, Sheet
from ptxprobe.reports.style import count
from ptxprobe.reports.verify.modules import reduce_command
from ptxprobe.reports.verify.sections import change_sections, other_sections
from ptxprobe.reports.verify.summary import Summary
from ptxprobe.reproducers import rerun_command
from ptxprobe.verify.diagnostics import first_cause
from ptxprobe.verify.results import VERDICTS, Assembly

_MOST_CHANGES_OF_A_KIND = 100
_TONES = {"ok": GOOD, "warning": WARNING}
_LABELS = {changes.REGRESSION: "WORSE", changes.LOST_COVERAGE: "LOST"}


def sheet_of(summary: Summary) -> Sheet:
    found = change_sections(summary, _MOST_CHANGES_OF_A_KIND, is_brief=False)
    return Sheet(
        title="ptxprobe verify",
        noun="module",
        passed=summary.review.decision.passed,
        conclusion=_conclusion(summary),
        toolkits=tuple(summary.toolkits),
        rows=_rows(summary),
        counts=_counts(summary),
        sections=(*found, *other_sections(summary, is_brief=False)),
        panel=functools.partial(_panel, summary),
    )


def _panel(summary: Summary) -> Panel:
    from ptxprobe.reports.verify.page import panel_of

    return panel_of(summary)


def _rows(summary: Summary) -> tuple[Row, ...]:
    cells: dict[str, dict[str, Cell]] = defaultdict(dict)
    for result in summary.results:
        cells[result.name][result.toolkit] = _cell(result, summary)
    gated: dict[tuple[str, str], list[Change]] = defaultdict(list)
    for change in summary.review.decision.changes:
        if change.fails_the_run or change.kind == changes.KNOWN_FAILURE:
            gated[change.name, change.toolkit].append(change)
    for (name, toolkit), own in gated.items():
        cells[name][toolkit] = _gated(cells[name].get(toolkit, Cell("", BAD)), own)
    return tuple(Row(name, row) for name, row in cells.items())


def _cell(result: Assembly, summary: Summary) -> Cell:
    detail = first_cause(result.message) if result.message else f"assembled for {result.arch}"
    steps = [rerun_command(result.reproducer)] if result.reproducer else []
    if steps and result.verdict == "crash":
        steps.append(reduce_command(result, summary))
    tone = _TONES.get(result.verdict, BAD)
    return Cell(result.verdict, tone, detail, result.message, "\n".join(steps), result.seconds)


def _gated(cell: Cell, own: Sequence[Change]) -> Cell:
    """`cell`, as the gate sees it."""
    if own[0].kind == changes.KNOWN_FAILURE:
        return cell._replace(tone=SKIPPED, detail=f"as in the baseline: {cell.detail}")
    if not (worse := [change for change in own if change.kind in _LABELS]):
        return cell._replace(tone=BAD)
    log = "\n".join((*(change.detail for change in worse), cell.log)).strip()
    return cell._replace(label=_LABELS[worse[0].kind], tone=BAD, detail=worse[0].detail, log=log)


def _counts(summary: Summary) -> tuple[tuple[str, ...], ...]:
    heading = ("toolkit", *VERDICTS, "kernels", "that spill", "ptxas's CPU time", "peak memory")
    table: list[tuple[str, ...]] = [heading]
    for toolkit in summary.toolkits:
        results = [result for result in summary.results if result.toolkit == toolkit.version]
        verdicts = Counter(result.verdict for result in results)
        spills = [bool(kernel.spill_stores) for result in results for kernel in result.kernels]
        numbers = (*(verdicts[word] for word in VERDICTS), len(spills), sum(spills))
        seconds = sum(result.seconds for result in results)
        peak = max((result.peak_memory or 0 for result in results), default=0)
        cost = (f"{seconds:,.2f} s", f"{peak >> 20:,} MB" if peak else "-")
        table.append((toolkit.version, *(f"{number:,}" for number in numbers), *cost))
    return tuple(table)


def _conclusion(summary: Summary) -> str:
    results, rules = summary.results, summary.rules
    modules = count(len({result.file for result in results}), "module")
    verdicts = Counter(result.verdict for result in results)
    totals = ", ".join(f"{verdicts[word]:,} {word}" for word in VERDICTS if verdicts[word])
    asides = {
        "retargeted": sum(result.retargeted for result in results),
        "with another ISA": sum(bool(result.isa) for result in results),
        "from the cache": sum(result.cached for result in results),
    }
    aside = ", ".join(f"{number:,} {what}" for what, number in asides.items() if number)
    parts = [f"{modules} on {count(len(summary.toolkits), 'toolkit')}: {totals}"]
    parts[0] += f" ({aside})" if aside else ""
    if rules.is_strict and verdicts["warning"]:
        parts.append("warnings fail under --strict")
    if rules.baseline:
        parts.append(", ".join(faults_of(summary.review.decision)) or "no worse than the baseline")
    elif len(summary.toolkits) > 1 and not summary.review.differences:
        parts.append("no kernel differs")
    return "; ".join(parts)
