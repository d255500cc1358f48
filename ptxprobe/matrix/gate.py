"""Decide whether a run passes, by itself or against a baseline. Pure."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ptxprobe.errors import BadInput
from ptxprobe.matrix.results import Result, Run, Toolkit
from ptxprobe.values.version import Version

FAILURE, NEW_FAILURE, LOST_COVERAGE = "failure", "new-failure", "lost-coverage"
KNOWN_FAILURE, FIXED = "known-failure", "fixed"


class Change(NamedTuple):
    kind: str
    test: str
    toolkit: Version
    detail: str = ""
    lost_features: tuple[str, ...] = ()

    @property
    def fails_the_run(self) -> bool:
        return self.kind in (FAILURE, NEW_FAILURE, LOST_COVERAGE)


class Verdict(NamedTuple):
    changes: tuple[Change, ...] = ()
    compared: tuple[tuple[Version, Version], ...] = ()
    """Each toolkit of the run, and the baseline's toolkit that it was held against."""
    assembled_nothing: bool = False
    left_out: tuple[Version, ...] = ()
    """The baseline's toolkits that nothing was held against."""

    @property
    def passed(self) -> bool:
        return not (self.assembled_nothing or any(each.fails_the_run for each in self.changes))


def judge(run: Run, baseline: Run | None, *, may_be_empty: bool = False) -> Verdict:
    # One shard may well hold no test that reaches ptxas; `merge` judges the whole.
    is_empty = not any(result.tally.assembled for result in run.results)
    is_empty &= not (may_be_empty or run.selection.shard)
    if baseline is None:
        failures = (Change(FAILURE, r.test, r.toolkit, r.status) for r in run.results if r.failed)
        return Verdict(tuple(failures), (), is_empty)
    tests = {result.test for result in run.results}
    if not any(old.test in tests or run.selection.covers(old.test) for old in baseline.results):
        saved, ours = (", ".join(each.selection.scopes) or "all" for each in (baseline, run))
        raise BadInput(
            f"the baseline has none of these tests: it is of {saved}, and this is {ours}"
        )
    versions = [toolkit.report.version for toolkit in baseline.toolkits]
    pairs = [(toolkit, counterpart(toolkit.report.version, versions)) for toolkit in run.toolkits]
    changes = [change for new, old in pairs for change in _compare(run, new, baseline, old)]
    return Verdict(
        tuple(sorted(changes, key=lambda change: (change.test, change.toolkit.parts))),
        tuple((new.report.version, old) for new, old in pairs),
        is_empty,
        tuple(version for version in versions if all(version != old for _, old in pairs)),
    )


def counterpart(version: Version, saved: list[Version]) -> Version:
    """The same toolkit, else the same release, else the one that this is an upgrade from."""
    same_release = [old for old in saved if old.release == version.release]
    candidates = same_release or saved
    return max((old for old in candidates if old <= version), default=min(candidates))


def _compare(run: Run, toolkit: Toolkit, baseline: Run, old_version: Version) -> Iterator[Change]:
    version, features = toolkit.report.version, toolkit.features
    before = {result.test: result for result in baseline.results if result.toolkit == old_version}
    now = {result.test: result for result in run.results if result.toolkit == version}
    if not run.selection.shard:
        # The same paths also cover the suites nested in them, which have names of their own.
        has_same_paths = run.selection.scopes == baseline.selection.scopes
        was_due = run.selection.passes_filters if has_same_paths else run.selection.covers
        for test in filter(was_due, before.keys() - now.keys()):
            now[test] = Result(test, version, "")
    for test, new in now.items():
        old = before.get(test)
        lost = tuple(name for name in old.uses if name not in features) if old else ()
        if new.failed and not (old and old.failed):
            was = f"was {old.status}" if old else "a new test"
            detail = f"{new.status}, {was}{_cause(lost, ())}"
            yield Change(NEW_FAILURE, test, version, detail, lost)
        elif old and (shrinkage := _shrinkage(old, new)):
            gained = tuple(name for name in new.uses if name not in old.uses)
            yield Change(LOST_COVERAGE, test, version, shrinkage + _cause(lost, gained), lost)
        elif new.failed:
            yield Change(KNOWN_FAILURE, test, version, f"{new.status}, as in the baseline")
        elif old and old.failed and new.status in ("PASS", "FLAKYPASS"):
            yield Change(FIXED, test, version, f"was {old.status}")


def _shrinkage(old: Result, new: Result) -> str:
    counts = [
        ("assembled", old.tally.assembled, new.tally.assembled),
        ("launched", old.tally.launched, new.tally.launched),
    ]
    drops = ", ".join(f"{verb} {was} -> {now}" for verb, was, now in counts if now < was)
    return drops if new.status or not drops else f"no longer exists, {drops}"


def _cause(lost: tuple[str, ...], gained: tuple[str, ...]) -> str:
    if lost:
        return f"; lost {', '.join(lost)}"
    return f"; gained {', '.join(gained)}" if gained else ""
