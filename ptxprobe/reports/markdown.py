"""Pieces of Markdown in which foreign text stays text."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from ptxprobe.reports.style import printable


def table(rows: Sequence[Sequence[str]]) -> str:
    """A table whose first row is the heading. The cells are Markdown already."""
    lines: Iterable[Sequence[str]] = (rows[0], ["---"] * len(rows[0]), *rows[1:])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def escape(text: str) -> str:
    """Foreign text, on one line, where it cannot become markup, a link or a mention."""
    line = " ".join(printable(text).split())
    return re.sub(r"[\\`*\[\]|~#$]|\b_|_\b|[<>&@]|:(?=//)", _harmless, line)


def code(text: str) -> str:
    """Foreign text as inline code, or escaped where backticks could not hold it."""
    line = " ".join(printable(text).split())
    return escape(line) if re.search(r"[`|<>\\]", line) else f"`{line}`"


def _harmless(found: re.Match[str]) -> str:
    return f"&#{ord(found[0])};" if found[0] in "<>&@:" else f"\\{found[0]}"


def fenced(text: str) -> str:
    """Foreign text as a block of code, in a fence that it cannot close."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}text\n{printable(text)}\n{fence}"
