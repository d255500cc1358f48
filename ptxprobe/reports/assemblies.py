"""What `verify` found."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import groupby

from ptxprobe import atlas, documents
from ptxprobe.lint import toolkit_sets
from ptxprobe.lint.guards import guard_for
from ptxprobe.ptx.header import Header
from ptxprobe.reports import text
from ptxprobe.reports.sheet import BAD, GOOD, WARNING, Cell, Row, Sheet
from ptxprobe.reports.style import Style, count, printable
from ptxprobe.reproducers import rerun_command
from ptxprobe.values.report import Report
from ptxprobe.values.spans import spans
from ptxprobe.values.target import Target
from ptxprobe.verify import Assembly, Settings

VERDICTS = ("ok", "warning", "too-old", "dropped", "invalid", "crash", "timeout")
_MOST_QUIET_FILES = 50
_MOST_MESSAGE_LINES = 4


def sheet_of(results: Sequence[Assembly], toolkits: Sequence[Report]) -> Sheet:
    rows = tuple(
        Row(file, {result.toolkit: _cell(result) for result in group})
        for file, group in groupby(results, lambda result: result.file)
    )
    verdicts = Counter((result.toolkit, result.verdict) for result in results)
    counts = [
        (toolkit.version, *(f"{verdicts[toolkit.version, word]:,}" for word in VERDICTS))
        for toolkit in toolkits
    ]
    totals = Counter(result.verdict for result in results)
    conclusion = ", ".join(f"{totals[word]:,} {word}" for word in VERDICTS if totals[word])
    conclusion = f"{count(len(rows), 'file')} on {count(len(toolkits), 'toolkit')}: {conclusion}"
    if cached := sum(result.cached for result in results):
        conclusion += f" ({cached:,} from the cache)"
    passed = all(result.ok for result in results)
    heading = ("toolkit", *VERDICTS)
    return Sheet(
        "ptxprobe verify", "file", passed, conclusion, (*toolkits,), rows, (heading, *counts)
    )


def as_json(results: Sequence[Assembly], settings: Settings) -> str:
    records = [
        {
            **{name: value for name, value in result._asdict().items() if name != "header"},
            "guard": _guard(result.header, settings.arch)[0] if result.header else None,
        }
        for result in results
    ]
    return documents.dump("verify", {"passed": all(r.ok for r in results), "results": records})


def as_text(
    results: Sequence[Assembly], sheet: Sheet, settings: Settings, style: Style, verbose: bool
) -> str:
    versions = [toolkit.version for toolkit in sheet.toolkits]
    builds = Counter(version.release for version in versions)
    names: dict[str, str] = {v: v.release if builds[v.release] == 1 else v for v in versions}
    lists_all = verbose or len(sheet.rows) <= _MOST_QUIET_FILES
    lines = []
    for _, group in groupby(results, lambda result: result.file):
        per_toolkit = list(group)
        if lists_all or any(result.verdict != "ok" for result in per_toolkit):
            lines += _file_lines(per_toolkit, names, settings, style)
    return "\n".join([*lines, *([""] if lines else []), text.conclusion(sheet, style), ""])


def _file_lines(
    results: Sequence[Assembly], names: dict[str, str], settings: Settings, style: Style
) -> list[str]:
    among = list(names.values())
    where: dict[str, list[str]] = defaultdict(list)
    said: dict[str, list[str]] = defaultdict(list)
    for result in results:
        where[result.verdict].append(names[result.toolkit])
        said[result.message].append(names[result.toolkit])
    summary = ", ".join(
        f"{style(word, text.LOOKS[_tone(word)])} on {spans(where[word], among)}"
        for word in VERDICTS
        if word in where
    )
    lines = [f"{style(printable(results[0].file), 'bold')}: {summary}"]
    for message, toolkits in said.items():
        shown = printable(message).splitlines()[:_MOST_MESSAGE_LINES]
        lines += [f"    {spans(toolkits, among)}: {line}" for line in shown]
    lines += [f"    reproducer: {result.reproducer}" for result in results if result.reproducer]
    if header := results[0].header:
        guard, command = _guard(header, settings.arch)
        lines.append(style(f"    guard: %if {guard} %{{ ... | {command} %}}", "dim"))
    return lines


@cache
def _guard(header: Header, chosen: Target | None) -> tuple[str, str]:
    """The guard and the command that it is for: LLVM's own, where that can take the module."""
    arch = chosen or header.target
    is_only_a_target = arch in atlas.targets() and arch not in toolkit_sets.arches()
    if not header.allows_compile_only or is_only_a_target:
        return guard_for(header), "%ptxas-auto"
    return guard_for(header, arch), f"%ptxas-verify -arch={arch}"


def _tone(verdict: str) -> str:
    return {"ok": GOOD, "warning": WARNING}.get(verdict, BAD)


def _cell(result: Assembly) -> Cell:
    detail = result.message.partition("\n")[0] or f"assembled for {result.arch}"
    rerun = rerun_command(result.reproducer) if result.reproducer else ""
    return Cell(result.verdict, _tone(result.verdict), detail, result.message, rerun)
