"""The sections of a `verify` report: what changed, worst first, and what else there is to know."""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from ptxprobe.gate import kernels
from ptxprobe.gate.kernels import KernelDifference
from ptxprobe.reports.sheet import Section
from ptxprobe.reports.style import count
from ptxprobe.reports.verify.summary import Summary
from ptxprobe.values.report import PRESENT, UNKNOWN
from ptxprobe.values.version import Version
from ptxprobe.verify.diagnostics import pattern_of
from ptxprobe.verify.names import BRIEF, FULL, short_name

TITLES = {
    kernels.BROKEN: "No longer builds",
    kernels.GONE: "Gone",
    kernels.SPILLS: "More spills",
    kernels.STACK: "More stack",
    kernels.OCCUPANCY: "Lower occupancy",
    kernels.WARNING: "New warnings",
    kernels.MORE_REGISTERS: "More registers",
    kernels.REGISTERS: "Other registers",
    kernels.RESOURCES: "Other resources",
    kernels.CODE: "Other code",
    kernels.MENDED: "Now builds",
    kernels.NEW: "New",
}
# In a report that is to fit a screen, these get lines only if all of them can be shown.
_MINOR = (kernels.RESOURCES, kernels.CODE, kernels.MENDED, kernels.NEW)


def change_sections(summary: Summary, most_lines: int, *, is_brief: bool) -> Iterator[Section]:
    """A section for each kind of difference, with at most `most_lines` lines and a count."""
    labels, steps = summary.labels(), _steps(summary)
    container, longest = summary.common_container(), BRIEF if is_brief else FULL
    since = _since(summary, *steps[0]) if len(steps) == 1 else ""
    for kind, of_kind in itertools.groupby(summary.review.differences, lambda each: each.kind):
        differences = list(of_kind)
        title = f"{TITLES[kind]}{since}: {_subjects(differences)}"
        are_many = is_brief and len(differences) > most_lines
        if are_many:
            shown = [] if kind in _MINOR else _repeats(differences)[:most_lines]
        else:
            shown = [[each] for each in differences[:most_lines]]
        lines = [_line(group, {} if since else labels, container, longest) for group in shown]
        if shown and (rest := len(differences) - sum(map(len, shown))):
            lines.append(f"... and {rest:,} more; {'-v' if is_brief else '--format json'} has all")
        yield Section(title, tuple(lines))


def other_sections(summary: Summary, *, is_brief: bool) -> Iterator[Section]:
    """The known bugs that come and go, remarks on the baseline, and files that had no PTX."""
    decision = summary.review.decision
    sections = (
        Section("Known ptxas bugs", tuple(_bug_lines(summary, is_brief))),
        Section("Baseline", (*decision.pairing.surprises(), *decision.remarks)),
        Section("Left out", tuple(summary.left_out)),
    )
    return (section for section in sections if section.lines)


def _steps(summary: Summary) -> list[tuple[Version, Version]]:
    if summary.rules.baseline:
        return [(old, new) for new, old in summary.review.decision.pairing.pairs]
    return list(itertools.pairwise(toolkit.version for toolkit in summary.toolkits))


def _since(summary: Summary, old: Version, new: Version) -> str:
    labels = summary.labels()
    return " since the baseline" if summary.rules.baseline else f", {labels[old]} -> {labels[new]}"


def _subjects(differences: Sequence[KernelDifference]) -> str:
    subjects = {(each.module.name, each.kernel) for each in differences}
    named = sum(bool(kernel) for _, kernel in subjects)
    numbers = {"module": len(subjects) - named, "kernel": named}
    return ", ".join(count(number, noun) for noun, number in numbers.items() if number)


def _repeats(differences: Sequence[KernelDifference]) -> list[list[KernelDifference]]:
    """Groups of the same change to many modules, or to kernels with the same short name."""
    groups: dict[tuple[object, ...], list[KernelDifference]] = defaultdict(list)
    for each in differences:
        detail = pattern_of(each.detail) if each.kind == kernels.WARNING else each.detail
        groups[short_name(each.kernel), detail, each.module.toolkit].append(each)
    return list(groups.values())


def _line(
    group: Sequence[KernelDifference], labels: Mapping[Version, str], container: str, longest: int
) -> str:
    """One change, without `container` in its module's name. With `labels`, also its toolkits."""
    first = group[0]
    others, names = len({each.module.name for each in group}) - 1, {each.kernel for each in group}
    line = first.module.name.removeprefix(container) + (f" and {others:,} more" if others else "")
    if first.kernel:
        instances = f" ({len(names):,} instances)" if len(names) > 1 else ""
        line = f"{short_name(first.kernel, longest)}{instances} in {line}"
    if labels:
        toolkits = dict.fromkeys(each.toolkit for each in (first.before, first.after) if each)
        line = f"{' -> '.join(labels[toolkit] for toolkit in toolkits)}: {line}"
    return f"{line}: {first.detail}" if first.detail else line


def _bug_lines(summary: Summary, is_brief: bool) -> Iterator[str]:
    """A line for each bug that comes or goes. In brief, those that are gone share one."""
    if not summary.bugs:
        return
    from ptxprobe.bugs.catalogue import known_bugs

    labels, unknown = summary.labels(), set()
    events: dict[str, list[str]] = defaultdict(list)
    for step in summary.bugs:
        for bug, before, after in step.changes:
            if UNKNOWN in (before, after):
                unknown.add(bug)
            else:
                verb = "comes" if after == PRESENT else "goes"
                events[bug].append(f"{verb} with {labels[step.new]}")
    gone = sorted(bug for bug in events if events[bug][-1].startswith("goes"))
    for bug in sorted(events.keys() - gone) + ([] if is_brief else gone):
        yield f"{bug} {', '.join(events[bug])}: {known_bugs()[bug].summary}"
    if gone and is_brief:
        yield f"gone by {labels[summary.bugs[-1].new]}: {', '.join(gone)}"
    if unknown:
        yield f"unknown: {', '.join(sorted(unknown))}; `ptxprobe bugs` says why"
