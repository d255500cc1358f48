"""Find the checks that ran in a test's baseline and no longer do."""

from __future__ import annotations

from collections import Counter

from ptxprobe.matrix.results import Result
from ptxprobe.values.checks import INTERPRETED, LAUNCHED, Check


def lost_checks(old: Result, new: Result) -> Counter[Check]:
    """Each check of `old` that `new` lacks, with how many times. Their order does not matter."""
    if old.has_only_counts or new.has_only_counts:
        return Counter()
    before, now = old.counted_checks(), new.counted_checks()
    lost = before - now
    # A launch on a GPU proves all that the interpreter did, but not the other way round.
    new_launches = Counter(
        _on_gpu(check) for check in (now - before).elements() if check.kind == LAUNCHED
    )
    for check in [check for check in lost if check.kind == INTERPRETED]:
        promoted = min(lost[check], new_launches[_on_gpu(check)])
        lost[check] -= promoted
        new_launches[_on_gpu(check)] -= promoted
    return +lost


def _on_gpu(check: Check) -> Check:
    return Check(LAUNCHED, check.subject, check.command.replace("%cpu-run", "%gpu-run"))


def count_drops(old: Result, new: Result) -> list[str]:
    """A phrase such as `assembled 2 -> 1` for each count that fell, of those that both record."""
    was, now = old.tally, new.tally
    kinds = ["assembled", "rejected", "launched"]
    if not (old.has_only_counts or new.has_only_counts):
        kinds.append("matched")
        if now.interpreted + max(now.launched - was.launched, 0) < was.interpreted:
            kinds.append("interpreted")
    counts = ((kind, getattr(was, kind), getattr(now, kind)) for kind in kinds)
    return [f"{kind} {before} -> {after}" for kind, before, after in counts if after < before]
