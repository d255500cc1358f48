"""Give a baseline's tests the names that a run has for them.

A plain folder has no config to name it, so a name starts at whichever folder was taken for the top
of the suite. One run may then say `arch/volta.ptx` where another says `tests/arch/volta.ptx`.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Set

from ptxprobe.matrix.results import Run


def renamed_like(run: Run, baseline: Run) -> Run:
    """`baseline`, with folders added to or taken from the front of its names to match `run`."""
    ours, theirs = ({result.test for result in each.results} for each in (run, baseline))
    to_add = _missing_prefixes(theirs, ours)
    to_remove = _missing_prefixes(ours, theirs)
    if not (to_add or to_remove):
        return baseline

    def renamed(name: str) -> str:
        for top, prefix in to_remove.items():
            if f"{name}/".startswith(f"{prefix}{top}/"):
                return name.removeprefix(prefix)
        return to_add.get(_top(name), "") + name

    return baseline._replace(
        results=tuple(result._replace(test=renamed(result.test)) for result in baseline.results),
        selection=baseline.selection._replace(
            scopes=tuple(map(renamed, baseline.selection.scopes))
        ),
    )


def _missing_prefixes(short: Set[str], long: Set[str]) -> dict[str, str]:
    """For each top folder that only `short` has, what stands before it in most names of `long`."""
    tops = set(map(_top, short)) - set(map(_top, long))
    if not tops:
        return {}
    votes = Counter(
        (_top(tail), name.removesuffix(tail))
        for name in long - short
        for tail in _tails(name)
        if tail in short and _top(tail) in tops
    )
    best_last = sorted(votes, key=lambda pair: (votes[pair], -len(pair[1]), pair))
    return dict(best_last)


def _top(name: str) -> str:
    return name.partition("/")[0]


def _tails(name: str) -> Iterable[str]:
    parts = name.split("/")
    return ("/".join(parts[start:]) for start in range(1, len(parts) - 1))
