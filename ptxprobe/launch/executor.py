"""What the GPU and the interpreter both provide, and how a launch is held to its comments."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple, Protocol

from ptxprobe.launch import compare
from ptxprobe.launch.plan import FAULTS, Launch, Plan
from ptxprobe.launch.results import Verdict


class LaunchFailure(NamedTuple):
    error: str
    """The driver's name for it."""
    detail: str = ""


class Executor(Protocol):
    """A module that is loaded, with the plan's buffers."""

    def launch(self, launch: Launch) -> LaunchFailure | None:
        """Run the kernel to its end."""

    def overrun(self) -> str | None:
        """How the last launch wrote outside a buffer, if it did."""

    def read(self, buffer: str, offset: int, size: int) -> bytes | bytearray:
        """Bytes of a buffer, as they are now."""


def initial_contents(plan: Plan) -> Iterator[tuple[str, bytes]]:
    """Each buffer's name, and what it holds before the first launch."""
    expectations = [each for launch in plan.launches for each in launch.expectations]
    for name, buffer in plan.buffers.items():
        yield name, compare.initial_bytes(buffer, (e for e in expectations if e.buffer == name))


def hold(executor: Executor, plan: Plan, launch: Launch) -> tuple[Verdict, str]:
    """Make a launch and check it. The message says what did not hold."""
    where = f"{plan.name}:{launch.line}: {launch.kernel}"
    wanted = f", but {' or '.join(launch.errors)} was expected" if launch.errors else ""
    failure = executor.launch(launch)
    if failure and failure.error not in launch.errors:
        detail = failure.detail and f": {failure.detail}"
        return Verdict.FAULT, f"{where} failed with {failure.error}{wanted}{detail}"
    if launch.errors and not failure:
        return Verdict.FAULT, f"{where} ran without error{wanted}"
    if failure and failure.error in FAULTS:  # Memory can no longer be read.
        return Verdict.OK, ""
    if cause := executor.overrun():
        return Verdict.OVERRUN, f"{where} {cause}"
    causes = []
    for expectation in launch.expectations:
        offset = expectation.start * expectation.array.element.size
        found = executor.read(expectation.buffer, offset, expectation.array.size)
        if cause := compare.mismatch(expectation, found):
            causes.append(f"{plan.name}:{expectation.line}: after {launch.kernel}, {cause}")
    return Verdict.MISMATCH if causes else Verdict.OK, "\n".join(causes)
