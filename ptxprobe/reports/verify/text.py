"""A `verify` run for the terminal. Unless it is verbose, it fits a screen however large the run."""

from __future__ import annotations

import heapq
import sys

from ptxprobe.reports.sheet import Section, Sheet
from ptxprobe.reports.style import Style, columns, count, one_line
from ptxprobe.reports.text import conclusion
from ptxprobe.reports.verify.kernel_rows import COLUMNS, hunger, shown
from ptxprobe.reports.verify.modules import ModuleLines
from ptxprobe.reports.verify.sections import change_sections, other_sections
from ptxprobe.reports.verify.summary import Summary
from ptxprobe.verify.names import BRIEF, FULL, short_name

_CHANGES_OF_A_KIND = 3
_MOST_KERNELS = 10
_MOST_LINES = 12


def render(summary: Summary, sheet: Sheet, style: Style, *, verbose: bool, guards: bool) -> str:
    most = sys.maxsize if verbose else _CHANGES_OF_A_KIND
    changes = change_sections(summary, most, is_brief=not verbose)
    blocks = [
        list(ModuleLines(summary, style, verbose=verbose, guards=guards)),
        _kernel_table(summary, style, verbose),
        [line for section in changes for line in _section(section, style, sys.maxsize)],
        *(
            _section(section, style, sys.maxsize if verbose else _MOST_LINES)
            for section in other_sections(summary, is_brief=not verbose)
        ),
        [conclusion(sheet, style)],
    ]
    return "\n\n".join("\n".join(block) for block in blocks if block) + "\n"


def _section(section: Section, style: Style, most: int) -> list[str]:
    lines = [f"    {one_line(line)}" for line in section.lines[:most]]
    if rest := len(section.lines) - len(lines):
        lines.append(f"    ... and {rest:,} more; -v has all")
    return [style(section.title, "bold"), *lines]


def _kernel_table(summary: Summary, style: Style, verbose: bool) -> list[str]:
    """Every kernel if verbose. Otherwise the hungriest, and only where nothing is compared."""
    has_toolkits = len(summary.toolkits) > 1
    if not verbose and (has_toolkits or summary.rules.baseline):
        return []
    every = [(result, kernel) for result in summary.results for kernel in result.kernels]
    if verbose:
        order = {name: at for at, name in enumerate(summary.by_module())}
        chosen = sorted(every, key=lambda pair: (order[pair[0].name], pair[1].name))
    else:
        chosen = heapq.nsmallest(_MOST_KERNELS, every, lambda pair: hunger(pair[1]))
    if not chosen:
        return []
    labels = summary.labels()
    heading = ["toolkit"] * has_toolkits + [column.replace("_", " ") for column in COLUMNS]
    table = [[style(word, "dim") for word in (*heading, "kernel")]]
    has_modules = summary.results[0].name != summary.results[-1].name
    container = summary.common_container()
    for result, kernel in chosen:
        name = short_name(kernel.name, FULL if verbose else BRIEF)
        name += f" in {result.name.removeprefix(container)}" if has_modules else ""
        numbers = (shown(kernel, column) or "-" for column in COLUMNS)
        table.append([*[labels[result.toolkit]] * has_toolkits, *numbers, one_line(name)])
    rest = len(every) - len(chosen)
    return columns(table) + [f"... and {count(rest, 'more kernel')}; -v lists them"] * bool(rest)
