"""Line up again the backslashes of continued lines that an edit has made longer or shorter."""

from __future__ import annotations

import re
from itertools import groupby
from typing import NamedTuple

_ENDING = re.compile(r"\\[ \t\r]*")


class _Continued(NamedTuple):
    """A line that ends in white space and a backslash."""

    text: str
    padding: str
    ending: str

    @property
    def width(self) -> int:
        return len(self.text.expandtabs())

    @property
    def column(self) -> int:
        return len((self.text + self.padding).expandtabs())


def realigned(old: str, new: str) -> str:
    """`new`, with its backslashes aligned wherever those of `old` were. No line has moved."""
    if "\\" not in old:
        return new
    before, lines = old.split("\n"), new.split("\n")
    continued = list(map(_continued, before))
    for is_continued, numbers in groupby(range(len(lines)), lambda at: bool(continued[at])):
        columns: dict[int, list[int]] = {}
        for at in numbers if is_continued else ():
            if line := continued[at]:
                columns.setdefault(line.column, []).append(at)
        for column, block in columns.items():
            is_padded = any((line := continued[at]) and line.padding != " " for at in block)
            if (is_padded or len(block) > 1) and any(lines[at] != before[at] for at in block):
                _align(lines, block, column)
    return "\n".join(lines)


def _align(lines: list[str], block: list[int], column: int) -> None:
    """Put the backslashes of the lines `block` at `column`, or further right if one must be."""
    parts = {at: line for at in block if (line := _continued(lines[at]))}
    if any(line.text.count(quote) % 2 for line in parts.values() for quote in "'\""):
        return  # The padding is part of a quoted argument.
    column = max([column, *(line.width + 1 for line in parts.values())])
    for at, line in parts.items():
        if line.column != column:
            lines[at] = line.text + " " * (column - line.width) + line.ending


def _continued(line: str) -> _Continued | None:
    at = line.rfind("\\")
    text = line[:at].rstrip(" \t")
    if at < 0 or len(text) == at or not _ENDING.fullmatch(line, at):
        return None
    return _Continued(text, line[len(text) : at], line[at:])
