"""The gate's decision as sections of a sheet, for `test` and `verify` alike."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from ptxprobe.gate import changes
from ptxprobe.gate.changes import Change, Decision
from ptxprobe.reports.sheet import Section
from ptxprobe.reports.style import count

_TITLES = {
    changes.FAILURE: "Errors",
    changes.NEW_FAILURE: "New failures",
    changes.REGRESSION: "Worse than in the baseline",
    changes.LOST_COVERAGE: "Lost coverage",
    changes.KNOWN_FAILURE: "Failing in the baseline too",
    changes.FIXED: "Fixed since the baseline",
    changes.CHANGED: "Other changes",
}
_NOUNS = {
    changes.FAILURE: ("failure", "failures"),
    changes.NEW_FAILURE: ("new failure", "new failures"),
    changes.REGRESSION: ("regression", "regressions"),
    changes.LOST_COVERAGE: ("case of lost coverage", "cases of lost coverage"),
}
_MOST_NOTES = 8
_MOST_NAMES = 3
_PLACE = re.compile(r"^line \d+; ")


def sections_of(decision: Decision) -> Iterator[Section]:
    """A section on the baseline and one for each kind of change, unless it would be empty."""
    if about_baseline := (*decision.pairing.surprises(), *decision.remarks):
        yield Section("Baseline", about_baseline)
    for kind, title in _TITLES.items():
        lines_of = _error_lines if kind == changes.FAILURE else _lines
        if lines := tuple(lines_of(change for change in decision.changes if change.kind == kind)):
            yield Section(title, lines)


def faults_of(decision: Decision) -> list[str]:
    """A phrase such as `2 new failures` for each kind of change that fails the run."""
    kinds = Counter(change.kind for change in decision.changes if change.fails_the_run)
    return [count(kinds[kind], *nouns) for kind, nouns in _NOUNS.items() if kinds[kind]]


def _error_lines(failures: Iterable[Change]) -> Iterator[str]:
    """Each error once, the commonest first. The table shows the failures themselves."""
    by_error: dict[str, list[Change]] = defaultdict(list)
    for failure in failures:
        if failure.notes:
            by_error[_PLACE.sub("", failure.notes[0])].append(failure)
    for error, alike in sorted(by_error.items(), key=lambda entry: -len(entry[1])):
        names = list(dict.fromkeys(failure.name for failure in alike))
        if len(names) == 1:
            yield from _lines(alike)
            continue
        more = f" and {len(names) - _MOST_NAMES:,} more" if names[_MOST_NAMES:] else ""
        versions = ", ".join(sorted({failure.toolkit for failure in alike}))
        yield f"{', '.join(names[:_MOST_NAMES])}{more} on {versions}"
        yield f"  {error}"


def _lines(of_one_kind: Iterable[Change]) -> Iterator[str]:
    """A line for each change, with its notes indented. Toolkits that changed alike share one."""
    toolkits: dict[tuple[str, str, tuple[str, ...]], list[str]] = defaultdict(list)
    for change in of_one_kind:
        toolkits[change.name, change.detail, change.notes].append(change.toolkit)
    for (name, detail, notes), versions in toolkits.items():
        yield f"{name} on {', '.join(versions)}: {detail}"
        if len(notes) > _MOST_NOTES:  # Advice comes last, so the middle is what goes.
            notes = (*notes[:4], f"... and {len(notes) - 6} more", *notes[-2:])
        yield from (f"  {note}" for note in notes)
