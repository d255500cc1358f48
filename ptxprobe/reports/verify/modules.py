"""The lines that say what became of each module. In a large run, those alike share their lines."""

from __future__ import annotations

import functools
import os
import shlex
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence

from ptxprobe.gate.changes import KNOWN_FAILURE
from ptxprobe.reports.style import Style, count, one_line
from ptxprobe.reports.verify.summary import Summary
from ptxprobe.reproducers import MODULE
from ptxprobe.values.spans import spans
from ptxprobe.verify.diagnostics import ADVISORY, ERROR, REMARK, WARNING, diagnostics_in
from ptxprobe.verify.results import VERDICTS, Assembly

Results = Sequence[Assembly]
"""Those of one module and SM."""

_FEW_MODULES = 20
_MOST_QUIET = 8
"""With more modules, those that are simply ok are only counted."""
_MOST_GROUPS = 8
# How many lines of each severity are shown of one log: in a run of a few modules, and of many.
_LINES_OF_FEW = {ERROR: 20, ADVISORY: 20, WARNING: 3, REMARK: 6}
_LINES_OF_MANY = {ERROR: 2, ADVISORY: 1, WARNING: 1, REMARK: 3}
_MOST_REPEATS = 3
_ORDER = (REMARK, ERROR, ADVISORY, WARNING)
_LOOKS = {"ok": "green", "warning": "yellow"}


class ModuleLines:
    """Writes the first part of the text report."""

    def __init__(self, summary: Summary, style: Style, *, verbose: bool, guards: bool) -> None:
        self._summary, self._style = summary, style
        self._verbose, self._has_guards = verbose, guards
        self._labels = summary.labels()
        self._among = [self._labels[toolkit.version] for toolkit in summary.toolkits]
        self._modules = list(summary.by_module().values())
        self._are_few = len(self._modules) <= _FEW_MODULES
        changes = summary.review.decision.changes
        self._excused = {(c.name, c.toolkit) for c in changes if c.kind == KNOWN_FAILURE}

    def __iter__(self) -> Iterator[str]:
        if self._verbose or self._has_guards or self._are_few:
            lists_all = self._verbose or self._has_guards or len(self._modules) <= _MOST_QUIET
            for results in self._modules:
                if lists_all or _has_news(results):
                    yield from self._group([results])
            return
        groups: dict[Hashable, list[Results]] = defaultdict(list)
        for results in self._modules:
            if _has_news(results):
                groups[tuple(map(self._likeness, results))].append(results)
        advised: set[str] = set()
        hidden = 0
        for rank, group in enumerate(sorted(groups.values(), key=self._urgency)):
            advisories = {code for result in group[0] for code in _gist(result.message)[1]}
            if rank < _MOST_GROUPS or advisories - advised:
                advised |= advisories
                yield from self._group(group)
            else:
                hidden += len(group)
        if hidden:
            yield f"... and {count(hidden, 'more module')} with other messages; -v lists them"

    def _likeness(self, result: Assembly) -> Hashable:
        return self._verdict(result), _gist(result.message), result.lowest_isa

    def _urgency(self, group: Sequence[Results]) -> tuple[int, ...]:
        failing = [r for r in group[0] if not r.ok and (r.name, r.toolkit) not in self._excused]
        worst = max(VERDICTS.index(result.verdict) for result in failing or group[0])
        return not failing, -worst, -len(group)

    def _verdict(self, result: Assembly) -> str:
        is_excused = self._excused and (result.name, result.toolkit) in self._excused
        return f"{result.verdict} (as in the baseline)" if is_excused else result.verdict

    def _group(self, group: Sequence[Results]) -> Iterator[str]:
        results, style = group[0], self._style
        where: dict[str, list[str]] = defaultdict(list)
        for result in sorted(results, key=lambda result: VERDICTS.index(result.verdict)):
            where[self._verdict(result)].append(self._labels[result.toolkit])
        verdicts = ", ".join(
            f"{style(word, _LOOKS.get(word, 'red'))} on {spans(labels, self._among)}"
            for word, labels in where.items()
        )
        others = f" and {len(group) - 1:,} more like it" if group[1:] else ""
        yield f"{style(one_line(results[0].name), 'bold')}{others}: {verdicts}"
        said: dict[tuple[str, ...], list[str]] = defaultdict(list)
        for result in results:
            said[tuple(self._details(result))].append(self._labels[result.toolkit])
        for lines, labels in said.items():
            yield from (f"    {spans(labels, self._among)}: {one_line(line)}" for line in lines)
        yield from (f"    {one_line(line)}" for line in self._next_steps(results))
        if self._has_guards:
            yield style(f"    guard: {one_line(self._guard(results))}", "dim")

    def _details(self, result: Assembly) -> Iterator[str]:
        if self._verbose:
            yield from (each.text for each in diagnostics_in(result.message))
        else:
            yield from _excerpt(result.message, _LINES_OF_FEW if self._are_few else _LINES_OF_MANY)
        if result.lowest_isa:
            yield f"it builds from PTX ISA {result.lowest_isa} on"
        if self._verbose and result.seconds:
            memory = f" and {result.peak_memory >> 20:,} MB" if result.peak_memory else ""
            yield f"ptxas took {result.seconds:.2f} s{memory}"

    def _next_steps(self, results: Results) -> Iterator[str]:
        kept = [result for result in results if result.reproducer]
        yield from (
            f"reproducer: {each.reproducer}" for each in kept[: None if self._are_few else 1]
        )
        if crashed := [result for result in kept if result.verdict == "crash"]:
            yield f"to shrink it: {reduce_command(crashed[-1], self._summary)}"

    def _guard(self, results: Results) -> str:
        from ptxprobe.reports.verify.guards import guarded_command  # It loads all of lint.

        if found := guarded_command(results, self._summary.toolkits):
            return f"%if {found.guard} %{{ ... | {found.command} %}}"
        return "none agrees with these verdicts"


def _has_news(results: Results) -> bool:
    return any(result.message or result.lowest_isa for result in results)


def reduce_command(result: Assembly, summary: Summary) -> str:
    """The command that shrinks the module on which ptxas crashed."""
    ptxas = next(each.path for each in summary.toolkits if each.version == result.toolkit)
    module = os.path.join(result.reproducer or "", MODULE)
    return shlex.join(("ptxprobe", "reduce", module, "--ptxas", ptxas, "-o", "small.ptx"))


@functools.lru_cache(maxsize=1024)
def _gist(message: str) -> tuple[frozenset[str], frozenset[str]]:
    """The patterns of a log's first error, or else of all its lines; and of its advisories."""
    lines = diagnostics_in(message)
    errors = [each for each in lines if each.severity == ERROR]
    advisories = frozenset(each.pattern for each in lines if each.severity == ADVISORY)
    return frozenset(each.pattern for each in errors[:1] or lines), advisories


def _excerpt(message: str, limits: dict[str, int]) -> Iterator[str]:
    """The first lines of each severity and each kind of advisory, then a count of the rest."""
    room, repeats, left_out = dict(limits), Counter[str](), Counter[str]()
    for each in sorted(diagnostics_in(message), key=lambda each: _ORDER.index(each.severity)):
        repeats[each.pattern] += 1
        is_new_advisory = each.severity == ADVISORY and repeats[each.pattern] == 1
        if is_new_advisory or (room[each.severity] > 0 and repeats[each.pattern] <= _MOST_REPEATS):
            room[each.severity] -= 1
            yield each.text
        else:
            left_out[each.severity] += 1
    if left_out:
        plurals = {ADVISORY: "more advisories"}
        counts = (count(n, f"more {kind}", plurals.get(kind, "")) for kind, n in left_out.items())
        yield f"... and {', '.join(counts)}; -v shows all"
