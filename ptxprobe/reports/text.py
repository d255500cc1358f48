"""A sheet for the terminal: only the rows that fail or differ."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator

from ptxprobe.reports.limits import first_lines
from ptxprobe.reports.sheet import BAD, GOOD, SKIPPED, WARNING, Cell, Row, Section, Sheet
from ptxprobe.reports.style import WIDTH, Style, columns, count, one_line

LOOKS = {GOOD: "green", WARNING: "yellow", SKIPPED: "dim", BAD: "red"}
LEGEND = "PASS* passed with nothing assembled; - does not exist on that toolkit"
_MOST_DIFFERING_ROWS = 60
_MOST_LINES = 500
_SHORT = {"UNSUPPORTED": "unsupp."}


def render(sheet: Sheet, style: Style) -> str:
    blocks = [_table(sheet, style)]
    for section in (
        *sheet.sections,
        *([Section("To rerun", sheet.reruns)] if sheet.reruns else []),
    ):
        blocks.append([style(section.title, "bold"), *_section_lines(section)])
    heading, *body = sheet.counts
    blocks.append(columns([[style(word, "dim") for word in heading], *body]))
    blocks.append([conclusion(sheet, style)])
    return "\n\n".join("\n".join(block) for block in blocks if block) + "\n"


def _section_lines(section: Section) -> Iterator[str]:
    for line in first_lines(section.lines, _MOST_LINES):
        pieces = [line]
        if section.may_wrap:
            pieces = textwrap.wrap(
                line, WIDTH - 2, subsequent_indent="    ", break_on_hyphens=False
            )
        yield from (f"  {one_line(piece)}" for piece in pieces)


def conclusion(sheet: Sheet, style: Style) -> str:
    word = style("PASSED", "green") if sheet.passed else style("FAILED", "red")
    return f"{word}: {one_line(sheet.conclusion)}"


def notable_rows(sheet: Sheet, most_differing: int) -> tuple[list[Row], int]:
    """The rows that fail, then the first that only differ; and how many of those are left out."""
    differing = [row for row in sheet.rows if row.is_notable and not row.has_failed]
    failing = [row for row in sheet.rows if row.has_failed]
    return failing + differing[:most_differing], len(differing[most_differing:])


def _table(sheet: Sheet, style: Style) -> list[str]:
    rows, hidden = notable_rows(sheet, _MOST_DIFFERING_ROWS)
    if not rows:
        return []

    def shown(cell: Cell | None) -> str:
        return style(_SHORT.get(cell.label, cell.label), LOOKS[cell.tone]) if cell else "-"

    table = [[style(word, "bold") for word in (sheet.noun, *sheet.versions)]]
    for row in rows[:_MOST_LINES]:
        table.append([one_line(row.name), *(shown(row.cells.get(v)) for v in sheet.versions)])
    lines = columns(table)
    if hidden := hidden + len(rows[_MOST_LINES:]):
        lines.append(f"... and {count(hidden, 'more row')} that fail or differ; see --html")
    if any("PASS*" in line for line in lines):
        lines.append(style(LEGEND, "dim"))
    return lines
