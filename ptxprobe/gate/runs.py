"""Decide whether a run of tests passes, by itself or beside a baseline."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from ptxprobe.errors import BadInput
from ptxprobe.gate.changes import Change, Decision, in_order
from ptxprobe.gate.names import renamed_like
from ptxprobe.gate.pairing import pair_toolkits
from ptxprobe.gate.results import GONE, compare_results, plain_failure
from ptxprobe.matrix.results import Result, Run, Toolkit
from ptxprobe.values.version import Version

_ONLY_COUNTS = (
    "some results are in schema 1, so only their counts are compared; "
    "save them again to compare every check"
)


def decide(run: Run, baseline: Run | None, *, may_be_empty: bool = False) -> Decision:
    """Hold `run` to `baseline`. Without one, every failure fails the run."""
    # One shard may well hold no test that reaches ptxas; `merge` judges the whole.
    idle = () if may_be_empty or run.selection.shard else _idle_toolkits(run)
    if baseline is None:
        failures = (plain_failure(result) for result in run.results if result.failed)
        return Decision(tuple(failures), idle_toolkits=idle)
    baseline = renamed_like(run, baseline)
    _require_common_tests(run, baseline)
    pairing = pair_toolkits(run.versions, baseline.versions)
    changes = (
        change
        for toolkit, (_, old_version) in zip(run.toolkits, pairing.pairs, strict=True)
        for change in _compare_toolkit(run, toolkit, baseline, old_version)
    )
    has_only_counts = any(each.has_only_counts for each in (*baseline.results, *run.results))
    return Decision(in_order(changes), pairing, idle, (_ONLY_COUNTS,) if has_only_counts else ())


def _idle_toolkits(run: Run) -> tuple[Version, ...]:
    busy = {result.toolkit for result in run.results if result.tally.assembled}
    return tuple(version for version in run.versions if version not in busy)


def _require_common_tests(run: Run, baseline: Run) -> None:
    tests = {result.test for result in run.results}
    if not any(old.test in tests or run.selection.covers(old.test) for old in baseline.results):
        saved, ours = (", ".join(each.selection.scopes) or "all" for each in (baseline, run))
        raise BadInput(
            f"the baseline has none of these tests: it is of {saved}, and this is {ours}"
        )


def _compare_toolkit(
    run: Run, toolkit: Toolkit, baseline: Run, old_version: Version
) -> Iterator[Change]:
    version = toolkit.report.version
    before, now = _by_test(baseline, old_version), _by_test(run, version)
    gone = {test: Result(test, version, GONE) for test in _gone(run, now, baseline, before)}
    for test, new in (now | gone).items():
        if change := compare_results(before.get(test), new, toolkit):
            yield change


def _by_test(run: Run, version: Version) -> dict[str, Result]:
    return {result.test: result for result in run.results if result.toolkit == version}


def _gone(
    run: Run, now: Mapping[str, Result], baseline: Run, before: Mapping[str, Result]
) -> list[str]:
    """The baseline's tests that the run would have had, did they still exist."""
    if run.selection.shard:  # Another shard may have them.
        return []
    # The same paths also cover the suites nested in them, which have names of their own.
    has_same_paths = set(run.selection.scopes) == set(baseline.selection.scopes)
    was_due = run.selection.passes_filters if has_same_paths else run.selection.covers
    return [test for test in before if test not in now and was_due(test)]
