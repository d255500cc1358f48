"""Text for a terminal: colour where there is one, columns, and foreign text made harmless."""

from __future__ import annotations

import os
import re
import textwrap
from collections.abc import Sequence
from typing import NamedTuple, TextIO

WIDTH = 100
_CODES = {"bold": 1, "dim": 2, "red": 31, "green": 32, "yellow": 33, "cyan": 36}
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")
# GitHub Actions obeys `::error::` at the start of a line, however far it is indented, and
# `##[error]` anywhere.
_CI_COMMAND = re.compile(r"^[^\S\n]*:(?=:)|##\[", re.MULTILINE)


class Style(NamedTuple):
    """`style("ok", "green")` is the text, coloured or plain."""

    colour: bool = False

    def __call__(self, text: str, look: str) -> str:
        return f"\x1b[{_CODES[look]}m{text}\x1b[0m" if self.colour and text else text


def style_for(stream: TextIO) -> Style:
    """Colour if `stream` is a terminal that has it, as NO_COLOR and FORCE_COLOR allow."""
    if os.environ.get("NO_COLOR"):
        return Style(False)
    is_capable = os.environ.get("TERM") != "dumb" and (
        os.name != "nt" or "WT_SESSION" in os.environ
    )
    return Style(bool(os.environ.get("FORCE_COLOR")) or (stream.isatty() and is_capable))


def printable(text: str) -> str:
    """Escape what a terminal, an XML parser or a CI service would obey in a log. Lines stay."""
    escaped = _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))
    if "::" not in escaped and "##[" not in escaped:
        return escaped
    return _CI_COMMAND.sub(lambda found: f"{found[0][:-1]}\\x{ord(found[0][-1]):x}", escaped)


def one_line(text: str) -> str:
    """Escape a name as `printable` does a log, and its line ends too."""
    return printable(text.replace("\r", "\\r").replace("\n", "\\n"))


def columns(rows: Sequence[Sequence[str]], indent: str = "") -> list[str]:
    """Left-aligned cells, two spaces apart. Every row has as many cells."""
    visible = [[len(_COLOUR.sub("", cell)) for cell in row] for row in rows]
    widths = [max(column) for column in zip(*visible, strict=True)]
    lines = []
    for row, lengths in zip(rows, visible, strict=True):
        padded = (cell + " " * (widths[at] - lengths[at]) for at, cell in enumerate(row))
        lines.append((indent + "  ".join(padded)).rstrip())
    return lines


def labelled(label: str, text: str, style: Style, width: int = 12) -> list[str]:
    """`text`, wrapped to the right of `label`."""
    lines = textwrap.wrap(text, WIDTH - width - 2, break_on_hyphens=False, break_long_words=False)
    heads = [style(label.ljust(width), "dim"), *[" " * width] * len(lines)]
    return [f"  {head}{printable(line)}" for head, line in zip(heads, lines, strict=False)]


def count(number: int, noun: str, plural: str = "") -> str:
    """A number with its noun, such as `1 test` or `1,200 tests`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
