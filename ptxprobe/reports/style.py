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
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


class Style(NamedTuple):
    """`style("ok", "green")` is the text, coloured or plain."""

    colour: bool = False

    def __call__(self, text: str, look: str) -> str:
        return f"\x1b[{_CODES[look]}m{text}\x1b[0m" if self.colour and text else text


def style_for(stream: TextIO) -> Style:
    if os.environ.get("NO_COLOR"):
        return Style(False)
    is_capable = os.environ.get("TERM") != "dumb" and (
        os.name != "nt" or "WT_SESSION" in os.environ
    )
    return Style(bool(os.environ.get("FORCE_COLOR")) or (stream.isatty() and is_capable))


def printable(text: str) -> str:
    """A tool's output or a file's name, with nothing left that a terminal or XML would obey."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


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
    return [f"  {head}{line}" for head, line in zip(heads, lines, strict=False)]


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
