"""Which toolkits a suite's commands run on, and the fewest that run them all."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from ptxprobe.lint import toolkit_sets
from ptxprobe.lint.findings import PtxasCommand
from ptxprobe.lint.toolkit_sets import Toolkits
from ptxprobe.values.version import Version


class ToolkitCoverage(NamedTuple):
    """Which toolkits run a suite's commands."""

    commands: dict[Version, int]
    """How many each toolkit runs."""
    never_run: int
    smallest_set: tuple[Version, ...]


def coverage_of(commands: Sequence[PtxasCommand], scope: Toolkits) -> ToolkitCoverage:
    """How many of `commands` each toolkit of `scope` runs."""
    versions = {bit: toolkit.version for bit, toolkit in toolkit_sets.each() if bit & scope}
    return ToolkitCoverage(
        {v: sum(bool(each.runs_on & bit) for each in commands) for bit, v in versions.items()},
        sum(not each.runs_on for each in commands),
        tuple(versions[bit] for bit in _smallest_set({c.runs_on for c in commands}, [*versions])),
    )


def _smallest_set(wanted: set[Toolkits], bits: list[Toolkits]) -> list[Toolkits]:
    """The fewest of `bits` that meet every set in `wanted`; of several such, the newest."""
    wanted = wanted - {0}
    # Whatever meets a set meets every larger one.
    tightest = [one for one in wanted if not any(o != one and not o & ~one for o in wanted)]
    candidates = (c for size in range(len(bits) + 1) for c in combinations(reversed(bits), size))
    return sorted(next(c for c in candidates if all(sum(c) & one for one in tightest)))
