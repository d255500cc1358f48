"""Run a test's lines once, and turn how they ended into lit's result."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from lit import Test

from ptxprobe.runner.facts import with_facts
from ptxprobe.runner.shell import LineRun, Ran, Shell, is_beyond
from ptxprobe.runner.stand_in import StandIn
from ptxprobe.runner.syntax import Line
from ptxprobe.values.checks import Check
from ptxprobe.values.outcome import BREAKDOWN, MISTAKE, Fault

_WHAT_NOT_REFUSES = {MISTAKE: "a mistake in the RUN line", BREAKDOWN: "a crash or a breakdown"}


class LinesRun(NamedTuple):
    """One pass through a test's lines."""

    lines: list[LineRun]
    checks: list[Check]
    failure: Ran | None
    """The stage that ended it early."""
    is_stand_ins_failure: bool
    """That stage belongs to a line that only a GPU would have run."""
    unchecked: Fault | None
    """A fault that `not` let through, and whose message the test never checked."""

    @property
    def fault(self) -> Fault | None:
        return self.failure.outcome.fault if self.failure else self.unchecked


def run_lines(shell: Shell, lines: Sequence[Line | None], stand_in: StandIn | None) -> LinesRun:
    """Run `lines` up to the first failure. A line is None where only `stand_in` can run it."""
    runs, checks, is_imagined = [], [], False
    for at, line in enumerate(lines):
        real = shell.run(line) if line else None
        if real:
            runs.append(real)
            checks += real.checks
            if real.failure:
                break
        if stand_in and (imagined := stand_in.run(at, real)):
            runs.append(imagined._replace(line=_relabelled(imagined.line)))
            if is_imagined := imagined.failure is not None:
                break
    checks += stand_in.checks if stand_in else ()
    failure = runs[-1].failure if runs else None
    return LinesRun(runs, checks, failure, is_imagined, next(iter(shell.unchecked), None))


def result_of(done: LinesRun, log: str, seconds: int, *, is_expected_to_fail: bool) -> Any:
    """lit's Result, before XFAIL is applied. `seconds` is the time limit."""
    failure, fault = done.failure, done.fault
    status = failure.outcome.status or 1 if failure else int(bool(fault))
    code, head, beyond = Test.FAIL if status else Test.PASS, f"Exit Code: {status}\n", ""
    if failure and failure.outcome.timed_out:
        code, head = Test.TIMEOUT, f"{head}Timeout: Reached timeout of {seconds} seconds\n"
    elif failure and fault and is_beyond(failure.outcome):
        code, head, log, beyond = Test.UNSUPPORTED, fault.message, "", failure.tool
    elif fault:
        head += (
            f"{fault.message}\nnote: `not` and XFAIL never accept {_WHAT_NOT_REFUSES[fault.kind]}"
        )
        head += ", unless the test checks its message\n" if not failure and fault.quote else "\n"
        if done.is_stand_ins_failure and fault.kind == MISTAKE:
            code, head = Test.UNRESOLVED, f"a launch cannot work, on any GPU\n{fault.message}\n"
        elif is_expected_to_fail:
            code = Test.UNRESOLVED
    ran = [run for run in done.lines if run.stages]
    return with_facts(
        Test.Result(code, f"{head}\n{log}" if log else head),
        checks=tuple(done.checks),
        error=failure.outcome.error if failure else "",
        fault=fault,
        beyond=beyond,
        lines=len(ran),
        fast_lines=sum(all(stage.is_fast for stage in run.stages) for run in ran),
    )


def _relabelled(line: Line) -> Line:
    return line._replace(label=f"{line.label}, with no GPU")
