"""The checks that tools make for a test, and their counts."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from ptxprobe.values.sent import Sent

ASSEMBLED = "assembled"
"""ptxas accepted a module."""
REJECTED = "rejected"
"""ptxas refused a module. A test keeps this check only if it expected the refusal."""
MATCHED = "matched"
"""FileCheck held its input against a check file."""
LAUNCHED = "launched"
"""A launch ran on a GPU and gave the expected result."""
INTERPRETED = "interpreted"
"""A launch ran on the interpreter and gave the expected result."""
SKIPPED = "skipped"
"""A launch that nothing here could run. It is counted, but proves nothing."""


class Check(NamedTuple):
    """One thing that a tool did. Its kind, subject and command identify it across runs."""

    kind: str
    subject: str = ""
    """The kernel, for a launch."""
    command: str = ""
    """The pipeline as the test spells it, up to this tool. The runner fills it in."""
    cached: bool = False
    note: str = ""
    """Why a launch was skipped."""
    module: Sent | None = None
    """What an assembled module made use of, if coverage was asked for."""


class Tally(NamedTuple):
    """How many checks of each kind ran."""

    assembled: int = 0
    rejected: int = 0
    cached: int = 0
    """How many of those two came from the cache."""
    matched: int = 0
    launched: int = 0
    interpreted: int = 0
    skipped: int = 0


def tally_of(checks: Iterable[Check]) -> Tally:
    counts = dict.fromkeys(Tally._fields, 0)
    for check in checks:
        counts[check.kind] += 1
        counts["cached"] += check.cached
    return Tally(**counts)


def total(tallies: Iterable[Tally]) -> Tally:
    return Tally(*map(sum, zip(*tallies, strict=True)))
