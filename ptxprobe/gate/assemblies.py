"""Decide whether a run of `verify` passes, by itself or beside a baseline."""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from typing import NamedTuple

from ptxprobe.errors import BadInput
from ptxprobe.gate import changes, kernels
from ptxprobe.gate.changes import Change, Decision, in_order
from ptxprobe.gate.kernels import KernelDifference, Tolerances, differences_between
from ptxprobe.gate.modules import pair_modules
from ptxprobe.gate.pairing import pair_toolkits
from ptxprobe.values.version import Version
from ptxprobe.verify.diagnostics import first_cause
from ptxprobe.verify.results import Assembly
from ptxprobe.verify.saved import Baseline

Pair = tuple[Assembly | None, Assembly | None]

_ONLY_VERDICTS = (
    "it is in schema 1, which has no kernels and was built with -c, so only verdicts are "
    "compared; save it again"
)
_KINDS_OF_CHANGE = {
    kernels.GONE: changes.LOST_COVERAGE,
    kernels.MENDED: changes.FIXED,
    **dict.fromkeys(kernels.REGRESSIONS, changes.REGRESSION),
}


class Rules(NamedTuple):
    """What a run is held to."""

    baseline: Baseline | None = None
    tolerances: Tolerances = Tolerances()
    is_strict: bool = False
    """Every warning and advisory fails, whatever the baseline has."""
    unselected: Set[str] = frozenset()
    """The baseline's files that still exist, and that the user did not name this time."""


class GatedBuilds(NamedTuple):
    """What the gate made of a run."""

    decision: Decision
    differences: tuple[KernelDifference, ...]
    """From the baseline if there is one, else from each toolkit to the next. The worst first."""
    upgrade: Sequence[Pair]
    """Each build on the newest toolkit, after its match in the baseline or on the oldest."""


def review(results: Sequence[Assembly], versions: Sequence[Version], rules: Rules) -> GatedBuilds:
    """Gate `results`, which were built on the toolkits `versions`, oldest first."""
    now = _by_toolkit(results)
    if rules.baseline:
        return _beside_baseline(now, versions, rules.baseline, rules)
    steps = (pair_modules(now[old], now[new]) for old, new in itertools.pairwise(versions))
    differences = _differences(itertools.chain.from_iterable(steps), Tolerances())
    failures = (_failure(None, result, rules) for result in results)
    oldest = now[versions[0]] if len(versions) > 1 else []
    upgrade = pair_modules(oldest, now[versions[-1]])
    return GatedBuilds(Decision(in_order(filter(None, failures))), differences, upgrade)


def _beside_baseline(
    now: dict[Version, list[Assembly]], versions: Sequence[Version], saved: Baseline, rules: Rules
) -> GatedBuilds:
    pairing, before = pair_toolkits(versions, saved.toolkits), _by_toolkit(saved.results)
    found: list[Change] = []
    differences: list[KernelDifference] = []
    not_run: set[str] = set()
    other_builds: dict[str, str] = {}
    for version, old_version in pairing.pairs:
        pairs, left_out = _due_pairs(before[old_version], now[version], rules.unselected)
        not_run |= left_out
        own = _differences(pairs, rules.tolerances, saved.has_kernels)
        found += filter(None, (_failure(old, new, rules) for old, new in pairs if new))
        found += (_as_change(each, version) for each in own if each.kind != kernels.BROKEN)
        differences += own
        other_builds |= _other_builds(pairs) if saved.has_kernels else {}
    remarks = [] if saved.has_kernels else [_ONLY_VERDICTS]
    if other_builds:
        name, how = min(other_builds.items())
        remarks.append(f"{len(other_builds):,} of its modules had other options, as {name}: {how}")
    if not_run:
        remarks.append(f"{len(not_run):,} of its files were not named, such as {min(not_run)}")
    decision = Decision(in_order(found), pairing, remarks=tuple(remarks))
    return GatedBuilds(decision, _worst_first(differences), pairs)


def _due_pairs(
    old: list[Assembly], new: list[Assembly], unselected: Set[str]
) -> tuple[list[Pair], set[str]]:
    """The pairs to compare, and the files that the user left out of this run."""
    # A file that the run names is never taken for another that merely has the same kernels.
    files = {result.container for result in new}
    has_same_names = files <= {result.container for result in old}
    pairs = pair_modules(
        [r for r in old if not (has_same_names and r.container in unselected)], new
    )
    matched = {before.container for before, after in pairs if before and after}
    if not matched:
        raise BadInput(
            f"the baseline has none of these modules: it has {old[0].file}, and this {new[0].file}"
        )
    left_out = {result.container for result in old if result.container in unselected} - matched
    return [(a, b) for a, b in pairs if b or (a and a.container not in left_out)], left_out


def _other_builds(pairs: Iterable[Pair]) -> dict[str, str]:
    """The modules that are built for another SM or with other flags, and how."""
    both = ((old, new) for old, new in pairs if old and new and old.arch and new.arch)
    return {
        new.name: " -> ".join(" ".join((f"-arch={r.arch}", *r.flags)) for r in (old, new))
        for old, new in both
        if (old.arch, old.flags) != (new.arch, new.flags)
    }


def _failure(old: Assembly | None, new: Assembly, rules: Rules) -> Change | None:
    if new.verdict == "ok" or (new.ok and not rules.is_strict):
        return None
    if new.ok or not rules.baseline:
        kind, detail = changes.FAILURE, new.verdict
    elif old and old.verdict == new.verdict:
        kind, detail = changes.KNOWN_FAILURE, f"{new.verdict}, as in the baseline"
    else:
        was = f"was {old.verdict}" if old else "a new module"
        kind, detail = changes.NEW_FAILURE, f"{new.verdict}, {was}"
    return Change(kind, new.name, new.toolkit, detail, notes=(first_cause(new.message),))


def _as_change(difference: KernelDifference, toolkit: Version) -> Change:
    kind = _KINDS_OF_CHANGE.get(difference.kind, changes.CHANGED)
    parts = (difference.kernel, difference.kind.replace("-", " "), difference.detail)
    return Change(kind, difference.module.name, toolkit, ": ".join(filter(None, parts)))


def _differences(
    pairs: Iterable[Pair], tolerances: Tolerances, has_kernels: bool = True
) -> tuple[KernelDifference, ...]:
    def each() -> Iterator[KernelDifference]:
        for old, new in pairs:
            yield from differences_between(old, new, tolerances, has_kernels=has_kernels)

    return _worst_first(each())


def _worst_first(differences: Iterable[KernelDifference]) -> tuple[KernelDifference, ...]:
    rank = kernels.WORST_FIRST.index
    return tuple(sorted(differences, key=lambda each: (rank(each.kind), -each.size)))


def _by_toolkit(results: Iterable[Assembly]) -> dict[Version, list[Assembly]]:
    groups: dict[Version, list[Assembly]] = defaultdict(list)
    for result in results:
        groups[result.toolkit].append(result)
    return groups
