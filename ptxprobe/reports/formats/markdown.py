"""A sheet as Markdown, sized for a job summary, which GitHub caps at 1 MB."""

from __future__ import annotations

from ptxprobe.reports.limits import both_ends
from ptxprobe.reports.markdown import code, escape, fenced, table
from ptxprobe.reports.sheet import BAD, Cell, Sheet
from ptxprobe.reports.style import count
from ptxprobe.reports.text import LEGEND, notable_rows

_MOST_LINES = 200
_MOST_LOGS = 30
_LONGEST_LOG = 8000


def render(sheet: Sheet) -> str:
    blocks = [
        f"## {sheet.title}: {'passed' if sheet.passed else 'failed'}",
        escape(sheet.conclusion),
        table(sheet.counts),
    ]
    rows, hidden = notable_rows(sheet, _MOST_LINES)
    if rows:
        shown = [
            [code(row.name), *(_label(row.cells.get(version)) for version in sheet.versions)]
            for row in rows[:_MOST_LINES]
        ]
        blocks.append(table([[sheet.noun, *sheet.versions], *shown]))
        blocks += _more(hidden + len(rows[_MOST_LINES:]), "row")
        blocks += [escape(LEGEND)] if "PASS\\*" in blocks[3] else []
    for section in sheet.sections:
        lines = "\n".join(map(_item, section.lines[:_MOST_LINES]))
        blocks += [f"### {section.title}", lines, *_more(len(section.lines[_MOST_LINES:]), "line")]
    logs = [
        (row.name, version, cell)
        for row in sheet.rows
        for version, cell in row.cells.items()
        if cell.tone == BAD and cell.log
    ]
    for name, version, cell in logs[:_MOST_LOGS]:
        text = f"{both_ends(cell.log, _LONGEST_LOG)}\n{cell.rerun}".strip()
        blocks += [f"### {code(name)} on {version}", fenced(text)]
    return "\n\n".join(blocks + _more(len(logs[_MOST_LOGS:]), "log")) + "\n"


def _item(line: str) -> str:
    """A list item. An indented line is a note on the line before it."""
    return f"{'  ' * line.startswith('  ')}- {escape(line)}"


def _label(cell: Cell | None) -> str:
    if cell is None:
        return "-"
    return f"**{escape(cell.label)}**" if cell.tone == BAD else escape(cell.label)


def _more(number: int, noun: str) -> list[str]:
    return [f"And {count(number, f'more {noun}')}; see the HTML or JSON report."] if number else []
