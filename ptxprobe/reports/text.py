"""A sheet for the terminal: only the rows that fail or differ."""

from __future__ import annotations

from ptxprobe.reports.sheet import BAD, GOOD, SKIPPED, WARNING, Cell, Row, Sheet
from ptxprobe.reports.style import Style, columns, count, printable

LOOKS = {GOOD: "green", WARNING: "yellow", SKIPPED: "dim", BAD: "red"}
LEGEND = "PASS* passed with nothing assembled; - does not exist on that toolkit"
_MOST_DIFFERING_ROWS = 60
_SHORT = {"UNSUPPORTED": "unsupp."}


def render(sheet: Sheet, style: Style) -> str:
    blocks = [_table(sheet, style)]
    for section in sheet.sections:
        blocks.append([style(section.title, "bold"), *(f"  {printable(x)}" for x in section.lines)])
    reruns = [cell.rerun for row in sheet.rows for cell in row.cells.values() if cell.rerun]
    if reruns:
        blocks.append([style("To rerun", "bold"), *(f"  {printable(line)}" for line in reruns)])
    heading, *body = sheet.counts
    blocks.append(columns([[style(word, "dim") for word in heading], *body]))
    blocks.append([conclusion(sheet, style)])
    return "\n\n".join("\n".join(block) for block in blocks if block) + "\n"


def conclusion(sheet: Sheet, style: Style) -> str:
    word = style("PASSED", "green") if sheet.passed else style("FAILED", "red")
    return f"{word}: {sheet.conclusion}"


def notable_rows(sheet: Sheet, most_differing: int) -> tuple[list[Row], int]:
    """All that fail, the first that only differ, and how many of those are left out."""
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
    for row in rows:
        table.append([printable(row.name), *(shown(row.cells.get(v)) for v in sheet.versions)])
    lines = columns(table)
    if hidden:
        lines.append(f"... and {count(hidden, 'more row')} that differ; --html shows them all")
    if any("PASS*" in line for line in lines):
        lines.append(style(LEGEND, "dim"))
    return lines
