"""Compare one test's result with its result in the baseline."""

from __future__ import annotations

from ptxprobe.gate import changes
from ptxprobe.gate.changes import Change
from ptxprobe.gate.checks import count_drops, lost_checks
from ptxprobe.gate.retarget import nearest_arch_advice
from ptxprobe.matrix.results import Result, Toolkit
from ptxprobe.values.checks import Check

GONE = ""
"""The status of a test that only the baseline has."""

_STOPPED = {GONE: "no longer exists", "UNSUPPORTED": "now UNSUPPORTED", "XFAIL": "now XFAIL"}


def plain_failure(result: Result) -> Change:
    """The change that a failure is where there is no baseline."""
    detail, notes = _failure_kind(result), _failure_notes(result)
    return Change(changes.FAILURE, result.test, result.toolkit, detail, notes=notes)


def compare_results(old: Result | None, new: Result, toolkit: Toolkit) -> Change | None:
    """The gravest way in which `new` differs from `old`, which is None for a new test."""
    if new.failed and not (old and _fails_alike(old, new)):
        return _new_failure(old, new, toolkit)
    if old and (loss := _loss(old, new, toolkit)):
        return loss
    was = f"was {old.status}" if old else "a new test"
    if new.failed:
        kind, detail = changes.KNOWN_FAILURE, f"{new.status}, as in the baseline"
    elif old and old.failed and new.passed:
        kind, detail = changes.FIXED, was
    elif old and old.failed:
        kind, detail = changes.CHANGED, f"{_STOPPED.get(new.status, new.status)}, {was}"
    elif new.status == "XFAIL" and not (old and old.status == "XFAIL"):
        kind, detail = changes.CHANGED, f"XFAIL, {was}"
    else:
        return None
    return Change(kind, new.test, new.toolkit, detail)


def _fails_alike(old: Result, new: Result) -> bool:
    knows_crashes = not (old.has_only_counts or new.has_only_counts)
    return old.status == new.status and not (knows_crashes and old.crashed != new.crashed)


def _failure_kind(result: Result) -> str:
    return f"{result.status} by a crash" if result.crashed else result.status


def _failure_notes(result: Result) -> tuple[str, ...]:
    return (result.error,) if result.error else ()


def _new_failure(old: Result | None, new: Result, toolkit: Toolkit) -> Change:
    features = _lost_features(old, toolkit) if old else ()
    was = f"was {_failure_kind(old)}" if old else "a new test"
    detail = f"{_failure_kind(new)}, {was}" + (f"; lost {', '.join(features)}" if features else "")
    return Change(changes.NEW_FAILURE, new.test, new.toolkit, detail, features, _failure_notes(new))


def _loss(old: Result, new: Result, toolkit: Toolkit) -> Change | None:
    """What the test checked in the baseline and checks no longer, if anything."""
    lost, drops = lost_checks(old, new), count_drops(old, new)
    has_stopped = new.status in _STOPPED and old.passed
    if not (lost or drops or has_stopped):
        return None
    symptoms = [_STOPPED[new.status]] if new.status in _STOPPED.keys() - {old.status} else []
    if lost and not drops:
        number = sum(lost.values())
        drops = ["1 check no longer runs" if number == 1 else f"{number} checks no longer run"]
    detail = ", ".join(symptoms + drops)
    if features := _lost_features(old, toolkit):
        detail += f"; lost {', '.join(features)}"
    elif gained := [name for name in new.uses if name not in old.uses]:
        detail += f"; gained {', '.join(gained)}"
    notes = []
    if new.status == "UNSUPPORTED":
        notes += new.log.strip().splitlines()[:1]
    if new.status != GONE:  # Then all its checks went, and a list of them says nothing more.
        notes += [_describe(check, times) for check, times in lost.items()]
        notes += nearest_arch_advice(old, lost, toolkit.report)
    return Change(changes.LOST_COVERAGE, new.test, new.toolkit, detail, features, tuple(notes))


def _lost_features(old: Result, toolkit: Toolkit) -> tuple[str, ...]:
    return tuple(name for name in old.uses if not toolkit.has(name))


def _describe(check: Check, times: int) -> str:
    what = " ".join(filter(None, (check.kind, check.subject, f"({times} times)" * (times > 1))))
    return f"no longer {what}: {check.command}" if check.command else f"no longer {what}"
