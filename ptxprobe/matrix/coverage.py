"""Sum up what a run really sent through each ptxas, and what it never did. Pure."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ptxprobe.matrix.results import Result, Run
from ptxprobe.values.report import Report
from ptxprobe.values.version import Version


class Coverage(NamedTuple):
    """The coverage of one toolkit. What was never sent is only what that toolkit would take."""

    toolkit: Version
    families: dict[str, int]
    """Each instruction family that was sent, and by how many tests."""
    sms: dict[str, int]
    isas: dict[str, int]
    never_families: list[str]
    never_sms: list[str]
    never_isas: list[str]
    tests_without_ptxas: list[str]
    """The tests for which this ptxas neither accepted nor refused a module."""


def coverage_of(run: Run) -> list[Coverage]:
    """The coverage of each toolkit of a run that recorded its modules."""
    return [
        _coverage(toolkit.report, [each for each in run.results if each.toolkit == version])
        for toolkit, version in zip(run.toolkits, run.versions, strict=True)
    ]


def _coverage(ptxas: Report, results: Sequence[Result]) -> Coverage:
    families: Counter[str] = Counter()
    sms: Counter[str] = Counter()
    isas: Counter[str] = Counter()
    for result in results:
        families.update({name for sent in result.modules for name in sent.families})
        sms.update({sent.arch for sent in result.modules})
        isas.update({sent.isa for sent in result.modules})
    possible = [name for name, having in (ptxas.families or {}).items() if having]
    return Coverage(
        ptxas.version,
        _in_order(families, possible),
        _in_order(sms, ptxas.sms),
        _in_order(isas, ptxas.isas),
        [name for name in possible if name not in families],
        [sm for sm in ptxas.sms if sm not in sms],
        [isa for isa in ptxas.isas if isa not in isas],
        [each.test for each in results if not (each.tally.assembled or each.tally.rejected)],
    )


def _in_order(counts: Counter[str], order: Iterable[str]) -> dict[str, int]:
    return {name: counts[name] for name in (*order, *sorted(counts)) if name and name in counts}
