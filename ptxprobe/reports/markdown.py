"""A sheet as Markdown, sized for a job summary, which GitHub caps at 1 MB."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from ptxprobe.reports.sheet import BAD, Cell, Sheet
from ptxprobe.reports.style import count, printable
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
        lines = "\n".join(f"- {escape(line)}" for line in section.lines[:_MOST_LINES])
        blocks += [f"### {section.title}", lines, *_more(len(section.lines[_MOST_LINES:]), "line")]
    logs = [
        (row.name, version, cell)
        for row in sheet.rows
        for version, cell in row.cells.items()
        if cell.tone == BAD and cell.log
    ]
    for name, version, cell in logs[:_MOST_LOGS]:
        text = f"{cell.log[-_LONGEST_LOG:]}\n{cell.rerun}".strip()
        blocks += [f"### {code(name)} on {version}", _fenced(text)]
    return "\n\n".join(blocks + _more(len(logs[_MOST_LOGS:]), "log")) + "\n"


def table(rows: Sequence[Sequence[str]]) -> str:
    """The first row is the heading. The cells are Markdown already."""
    lines: Iterable[Sequence[str]] = (rows[0], ["---"] * len(rows[0]), *rows[1:])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def escape(text: str) -> str:
    """Foreign text, on one line, where it cannot become markup, a link or a mention."""
    line = " ".join(printable(text).split())
    return re.sub(r"[\\`*\[\]|~#$]|\b_|_\b|[<>&@]|:(?=//)", _harmless, line)


def code(text: str) -> str:
    line = " ".join(printable(text).split())
    return escape(line) if re.search(r"[`|<>\\]", line) else f"`{line}`"


def _harmless(found: re.Match[str]) -> str:
    return f"&#{ord(found[0])};" if found[0] in "<>&@:" else f"\\{found[0]}"


def _fenced(text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}text\n{printable(text)}\n{fence}"


def _label(cell: Cell | None) -> str:
    if cell is None:
        return "-"
    return f"**{escape(cell.label)}**" if cell.tone == BAD else escape(cell.label)


def _more(number: int, noun: str) -> list[str]:
    return [f"And {count(number, f'more {noun}')}; the HTML report has them."] if number else []
