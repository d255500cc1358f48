"""The grid of instruction families against SMs."""

from __future__ import annotations

import difflib
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from itertools import groupby
from typing import NamedTuple, TypeVar

from ptxprobe.errors import BadInput
from ptxprobe.reports.style import WIDTH, Style, printable
from ptxprobe.values.report import Report
from ptxprobe.values.target import Target

Name = TypeVar("Name", bound=str)

_YES, _NO, _PLAIN = "x", ".", "-"
_ROWS_BETWEEN_HEADS = 40


class _Layout(NamedTuple):
    """An SM's plain, a and f forms share one heading, which is what makes them all fit."""

    label: int
    cell: int
    inner_gap: int
    gap: int

    def line(self, label: str, texts: Sequence[str]) -> str:
        """`texts` are as wide as their groups already, since colour hides their length."""
        return (" " * self.gap).join([label.ljust(self.label), *texts]).rstrip()

    def group_width(self, group: Sequence[Target]) -> int:
        return max(len(str(group[0].number)), self._cells_width(group))

    def fits(self, groups: Sequence[Sequence[Target]]) -> bool:
        return self.label + sum(self.gap + self.group_width(group) for group in groups) <= WIDTH

    def cells(self, group: Sequence[Target], texts: Sequence[str]) -> str:
        padding = " " * (self.group_width(group) - self._cells_width(group))
        return (" " * self.inner_gap).join(texts) + padding

    def _cells_width(self, group: Sequence[Target]) -> int:
        return len(group) * (self.cell + self.inner_gap) - self.inner_gap


def grid_text(report: Report, style: Style, families: Sequence[str], sms: Sequence[str]) -> str:
    """`families` and `sms` are fnmatch patterns; none means all."""
    rows, columns = selection(report, families, sms)
    groups = [list(group) for _, group in groupby(columns, lambda sm: sm.number)]
    label = max(map(len, ["sm_", *rows]))
    # The most telling first. Groups always stand further apart than their cells.
    layouts = [_Layout(label, max(map(len, report.isas)), 1, 2)] if report.family_isas else []
    layouts += [_Layout(label, 1, 1, 2), _Layout(label, 1, 0, 2), _Layout(label, 1, 0, 1)]
    layout = next((layout for layout in layouts if layout.fits(groups)), layouts[-1])
    shows_isas = layout.cell > 1

    def cell(family: str, sm: Target) -> str:
        answer = _answer(report, family, sm, shows_isas)
        return style((answer or _NO).ljust(layout.cell), "green" if answer else "dim")

    lines: list[str] = []
    for panel in _panels(groups, layout):
        for start in range(0, len(rows), _ROWS_BETWEEN_HEADS):
            lines += [style(line, "bold") for line in _head(panel, layout)]
            for family in rows[start : start + _ROWS_BETWEEN_HEADS]:
                texts = [layout.cells(group, [cell(family, sm) for sm in group]) for group in panel]
                lines.append(layout.line(printable(family), texts))
            lines.append("")
    return "\n".join([*lines, style(_legend(report, columns, shows_isas), "dim")]) + "\n"


def grid_markdown(report: Report, families: Sequence[str], sms: Sequence[str]) -> str:
    rows, columns = selection(report, families, sms)
    table = [["Family", *columns], ["---", *[":-:"] * len(columns)]]
    table += [[f"`{name}`", *(_answer(report, name, sm, True) for sm in columns)] for name in rows]
    return "".join(f"| {' | '.join(row)} |\n" for row in table)


def selection(
    report: Report, families: Sequence[str], sms: Sequence[str]
) -> tuple[list[str], list[Target]]:
    """The rows and columns that the patterns pick, in the report's order."""
    if report.families is None:
        raise BadInput("this report has no instruction families; make it with --instructions")
    sm_patterns = [f"sm_{pattern}" if pattern[:1].isdigit() else pattern for pattern in sms]
    return (
        _matching(list(report.families), families, "instruction family"),
        _matching(report.sms, sm_patterns, f"SM of ptxas {report.version}"),
    )


def _matching(names: Sequence[Name], patterns: Sequence[str], noun: str) -> list[Name]:
    for pattern in patterns:
        if not any(fnmatchcase(str(name), pattern) for name in names):
            raise BadInput(f"no {noun} matches {pattern!r}; {_suggestion(pattern, names)}")
    return [name for name in names if any(fnmatchcase(str(name), p) for p in patterns or ["*"])]


def _suggestion(pattern: str, names: Sequence[str]) -> str:
    if pattern and any(name.startswith(f"{pattern}-") for name in names):
        return f"did you mean '{pattern}-*'?"
    close = difflib.get_close_matches(pattern.lower(), names, n=1)
    return f"did you mean {close[0]}?" if close else "leave the filter out to see them all"


def _answer(report: Report, family: str, sm: Target, as_isa: bool) -> str:
    """Empty where the SM lacks the family."""
    if as_isa and report.family_isas:
        return report.family_isas[family].get(sm, "")
    return _YES if sm in (report.families or {})[family] else ""


def _panels(groups: Sequence[list[Target]], layout: _Layout) -> Iterator[list[list[Target]]]:
    """More SMs than a line holds go into several grids, one below the other."""
    panel: list[list[Target]] = []
    for group in groups:
        if panel and not layout.fits([*panel, group]):
            yield panel
            panel = []
        panel.append(group)
    yield panel


def _head(panel: Sequence[Sequence[Target]], layout: _Layout) -> Iterator[str]:
    yield layout.line("sm_", [str(g[0].number).ljust(layout.group_width(g)) for g in panel])
    if any(sm.suffix for group in panel for sm in group):
        forms = ([(sm.suffix or _PLAIN).ljust(layout.cell) for sm in group] for group in panel)
        yield layout.line("", list(map(layout.cells, panel, forms)))


def _legend(report: Report, columns: Sequence[Target], shows_isas: bool) -> str:
    parts = ["number: the lowest ISA" if shows_isas else f"{_YES} assembles", f"{_NO} refused"]
    if any(sm.suffix for sm in columns):
        parts.append(f"{_PLAIN} the SM with no suffix")
    if report.family_isas and not shows_isas:
        parts.append("choose fewer SMs to see the lowest ISAs")
    return "   ".join(parts)
