"""What the gate finds: the changes beside a baseline, and whether the run passes."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from ptxprobe.gate.pairing import Pairing
from ptxprobe.values.version import Version

FAILURE = "failure"
"""It fails, and there is no baseline to excuse it."""
NEW_FAILURE = "new-failure"
"""It fails, and in the baseline it passed, failed in another way or did not exist."""
LOST_COVERAGE = "lost-coverage"
"""Something that was checked in the baseline is no longer checked."""
REGRESSION = "regression"
"""A kernel still builds, but is worse than in the baseline."""
KNOWN_FAILURE = "known-failure"
"""It fails as it did in the baseline."""
FIXED = "fixed"
"""It failed in the baseline, and now passes."""
CHANGED = "changed"
"""Any other difference that is worth a line."""

_FAILING = frozenset({FAILURE, NEW_FAILURE, LOST_COVERAGE, REGRESSION})


class Change(NamedTuple):
    """One difference, in one test or module on one toolkit."""

    kind: str
    name: str
    """The test or the module."""
    toolkit: Version
    detail: str = ""
    """What differs, in a line."""
    lost_features: tuple[str, ...] = ()
    """The features that it used in the baseline and that no longer hold."""
    notes: tuple[str, ...] = ()
    """More lines for the reader: each lost check, ptxas's error, a way to mend it."""

    @property
    def fails_the_run(self) -> bool:
        return self.kind in _FAILING


class Decision(NamedTuple):
    """Whether a run passes the gate, with the reasons."""

    changes: tuple[Change, ...] = ()
    pairing: Pairing = Pairing()
    idle_toolkits: tuple[Version, ...] = ()
    """The toolkits on which nothing was assembled, where something had to be."""
    remarks: tuple[str, ...] = ()
    """What the reader should know about the baseline itself."""

    @property
    def passed(self) -> bool:
        return not (self.idle_toolkits or any(change.fails_the_run for change in self.changes))


def in_order(changes: Iterable[Change]) -> tuple[Change, ...]:
    """The changes by name, then by toolkit."""
    return tuple(sorted(changes, key=lambda change: (change.name, change.toolkit.parts)))
