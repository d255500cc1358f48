"""What a reduction came to."""

from __future__ import annotations

from typing import NamedTuple

from ptxprobe.reduce.failures import Failure
from ptxprobe.reduce.survey import Survey
from ptxprobe.reduce.trials import Setup
from ptxprobe.values.version import Version

FINISHED, OUT_OF_TIME, INTERRUPTED = "finished", "out-of-time", "interrupted"


class Reduction(NamedTuple):
    original: bytes
    module: bytes
    """The smallest module that had the failure."""
    setup: Setup
    failure: Failure
    ending: str = FINISHED
    valid_on: Version | None = None
    """A toolkit that accepts the module."""
    is_text: bool = False
    """It was cut by lines, and not by its structure."""
    failed_runs: tuple[int, int] | None = None
    """How often the result failed when it was run again, and in how many runs."""
    survey: Survey | None = None
    """None if time ran out, or the user's command does not depend on the toolkit."""
    trials: int = 0
    seconds: float = 0.0


def line_count(module: bytes) -> int:
    return module.count(b"\n") + (not module.endswith(b"\n"))
