"""What a run of a test did, beyond lit's status."""

from __future__ import annotations

from typing import Any, NamedTuple

from lit import Test

from ptxprobe.values.checks import Check
from ptxprobe.values.outcome import Fault


class Facts(NamedTuple):
    """Travels on lit's Result, as `result.ptxprobe`."""

    checks: tuple[Check, ...] = ()
    uses: tuple[str, ...] = ()
    """The features that the test asks about and that hold."""
    error: str = ""
    """ptxas's error, if that failed the test."""
    fault: Fault | None = None
    """The fault that ended the test."""
    beyond: str = ""
    """The command that could not do what the test asks."""
    lines: int = 0
    fast_lines: int = 0


def facts_of(result: Any) -> Facts:
    facts: Facts = getattr(result, "ptxprobe", Facts())
    return facts


def with_facts(result: Any, **changes: Any) -> Any:
    """`result`, with `changes` made to its facts."""
    result.ptxprobe = facts_of(result)._replace(**changes)
    return result


def unresolved(test: Any, cause: object) -> Any:
    """The result of a test that is itself wrong. It is not FAIL, which an XFAIL would excuse."""
    return Test.Result(Test.UNRESOLVED, f"{test.getFilePath()}: {cause}")
