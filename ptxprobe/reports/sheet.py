"""Results as a table of rows and toolkits, which every report format starts from."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import NamedTuple

from ptxprobe.values.report import Report

GOOD, WARNING, SKIPPED, BAD = "good", "warning", "skipped", "bad"


class Cell(NamedTuple):
    label: str
    tone: str
    detail: str = ""
    """One line."""
    log: str = ""
    rerun: str = ""
    seconds: float = 0.0


class Row(NamedTuple):
    name: str
    cells: Mapping[str, Cell]
    """By toolkit. One on which the row does not exist is left out."""

    @property
    def has_failed(self) -> bool:
        return any(cell.tone == BAD for cell in self.cells.values())

    @property
    def is_notable(self) -> bool:
        """It fails somewhere, or differs between toolkits."""
        return self.has_failed or len({cell.label for cell in self.cells.values()}) > 1


class Section(NamedTuple):
    title: str
    lines: tuple[str, ...]
    """One that starts with two spaces is a note on the line before it."""
    may_wrap: bool = False
    """The lines are lists of words, and none is a command to be copied."""


class Panel(NamedTuple):
    """A part of the HTML page that one command draws for itself. Its text is escaped already."""

    markup: str = ""
    style: str = ""
    script: str = ""
    overview: str = ""


class Sheet(NamedTuple):
    title: str
    noun: str
    """What a row is."""
    passed: bool
    conclusion: str
    toolkits: tuple[Report, ...]
    rows: tuple[Row, ...]
    counts: tuple[tuple[str, ...], ...]
    """A small table; its first row is the heading."""
    sections: tuple[Section, ...] = ()
    problem: str = ""
    """A reason to fail that belongs to no row."""
    reruns: tuple[str, ...] = ()
    """The few commands that run the failures again, for the terminal."""
    panel: Callable[[], Panel] = Panel
    """Called only when a page is written."""

    @property
    def versions(self) -> list[str]:
        return [toolkit.version for toolkit in self.toolkits]
