"""Cut a sheet down to what a browser can show, and say what was cut."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from ptxprobe.reports.sheet import Row, Section, Sheet
from ptxprobe.reports.style import count

MOST_CELLS = 20_000
MOST_SECTION_LINES = 1_000
MOST_LOGS = 1_000
LONGEST_LOG = 16_000
_LOGS_SIZE = 4 << 20
_ELSEWHERE = "--format json has every result"


def within_limits(sheet: Sheet) -> Sheet:
    """`sheet` with no more rows, logs and lines than the limits. Failures are the last to go."""
    by_interest = sorted(sheet.rows, key=lambda row: (not row.has_failed, not row.is_notable))
    rows = by_interest[: MOST_CELLS // max(len(sheet.toolkits), 1)]
    kept = {row.name: row for row in _with_few_logs(rows)}
    sections = [
        section._replace(lines=first_lines(section.lines, MOST_SECTION_LINES))
        for section in sheet.sections
    ]
    cuts = {
        "row": len(sheet.rows) - len(rows),
        "log": _count_logs(rows) - _count_logs(kept.values()),
    }
    if lines := [f"{count(number, noun)}; {_ELSEWHERE}" for noun, number in cuts.items() if number]:
        sections.insert(0, Section("Left out of this report", tuple(lines)))
    in_order = tuple(kept[row.name] for row in sheet.rows if row.name in kept)
    return sheet._replace(rows=in_order, sections=tuple(sections))


def first_lines(lines: Sequence[str], most: int) -> tuple[str, ...]:
    """The first `most` of `lines`, then one that counts the rest."""
    if len(lines) <= most:
        return tuple(lines)
    return (*lines[:most], f"... and {count(len(lines) - most, 'more line')}; {_ELSEWHERE}")


def both_ends(log: str, longest: int) -> str:
    """The start and the end of a long log, where its command and its error are."""
    if len(log) <= longest:
        return log
    start, end = log[: longest // 4], log[longest // 4 - longest :]
    return f"{start}\n... {count(len(log) - longest, 'character')} left out ...\n{end}"


def _with_few_logs(rows: Iterable[Row]) -> Iterator[Row]:
    places, room = MOST_LOGS, _LOGS_SIZE
    for row in rows:
        cells = dict(row.cells)
        for version, cell in row.cells.items():
            if cell.log:
                log = both_ends(cell.log, LONGEST_LOG) if places > 0 and room > 0 else ""
                cells[version] = cell._replace(log=log)
                places, room = places - 1, room - len(log)
        yield row._replace(cells=cells)


def _count_logs(rows: Iterable[Row]) -> int:
    return sum(bool(cell.log) for row in rows for cell in row.cells.values())
