"""Run the lines that need a GPU where there is none, with the interpreter in its place."""

from __future__ import annotations

import functools
import os
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from ptxprobe.errors import BadInput
from ptxprobe.launch import devices
from ptxprobe.runner import placeholders
from ptxprobe.runner.dispatch import GPU_RUN
from ptxprobe.runner.launchers import Use
from ptxprobe.runner.prepared import PreparedTest
from ptxprobe.runner.shell import LineRun, Ran, Shell, is_beyond, parsed
from ptxprobe.runner.syntax import Line
from ptxprobe.tools.registry import COMMANDS
from ptxprobe.values.checks import SKIPPED, Check
from ptxprobe.values.report import Report

CPU_RUN = "%cpu-run"
CHECK_ONLY = Use(GPU_RUN, arguments=("--check-only",))
"""Holds launch comments against their kernels' signatures, and runs nothing."""

# With our own tools, the programs that give the same answer with and without a GPU.
_TEXT_PROGRAMS = ("cat", "cmp", "diff", "echo", "grep", "not", "sed", "sort")


class Imagined(NamedTuple):
    """A test as it would run on a GPU."""

    features: frozenset[str]
    lines: list[Line]


def has_launch(line: Line) -> bool:
    return placeholders.placeholder(GPU_RUN) in line.text


def imagine(
    prepared: PreparedTest, ptxas: Report | None, lines: list[Line] | None
) -> Imagined | None:
    """The test on the GPU where it would launch the most, or None if it would launch on none.

    `lines` are those that it runs here, or None if it is unsupported here.
    """
    names_a_gpu = any("gpu" in each for each in prepared.expressions)
    if not ptxas or not (lines is None or names_a_gpu or any(map(has_launch, lines))):
        return None
    best, most = None, 0
    for gpu in _gpus(ptxas, prepared.rules_out_gpus):
        features = gpu | prepared.test.config.available_features
        there = prepared.lines_where(features)[0] or []
        if (launches := sum(map(has_launch, there))) > most:
            best, most = Imagined(features, there), launches
    return best


@functools.lru_cache(maxsize=64)
def _gpus(ptxas: Report, is_choosy: bool) -> list[frozenset[str]]:
    """The features of a GPU that runs every target, and for a choosy test of each real one."""
    each_alone = (devices.features(ptxas, [sm]) for sm in ptxas.sms if is_choosy)
    return [devices.possible_features(ptxas), *each_alone]


class StandIn:
    """Runs a test's imagined lines, each in its turn among the real ones."""

    def __init__(self, shell: Shell, imagined: Imagined, interpret: str) -> None:
        """`interpret` is as in RunOptions."""
        toolbox, lines = shell.dispatcher.around.toolbox, imagined.lines
        can_interpret = interpret != "no" and not toolbox.missing_features(
            placeholders.placeholder(CPU_RUN), imagined.features
        )
        self._shell, self._lines = shell, lines
        self._use = toolbox.use_of(CPU_RUN) if can_interpret else CHECK_ONLY
        self._repeats_launches = can_interpret and interpret == "always"
        self._last_launch = max(at for at, line in enumerate(lines) if has_launch(line))
        self._is_stuck = False
        self.is_complete = True
        """So far, all that a GPU would have run has run."""
        self.checks: list[Check] = []

    def run(self, at: int, real: LineRun | None) -> LineRun | None:
        """Run line number `at`, unless its `real` run did the same. A failure is the test's."""
        line = self._lines[at]
        is_done = real and real.line == line and not (self._repeats_launches and has_launch(line))
        if is_done or not line.text or self._is_stuck:
            return None
        run = self._launch(line) if has_launch(line) else self._run_other(line, at)
        if run:
            self.checks += (Counter(run.checks) - Counter(real.checks if real else ())).elements()
        return run

    def _launch(self, line: Line) -> LineRun:
        run = self._shell.run(line, self._use)
        beyond = (
            run.failure.outcome.fault if run.failure and is_beyond(run.failure.outcome) else None
        )
        is_counted = any(check.kind == SKIPPED for check in run.checks)
        if beyond and not is_counted and self._use != CHECK_ONLY:
            run = self._shell.run(line, CHECK_ONLY)
            run = run._replace(stages=tuple(_with_note(run, beyond.message)))
        if beyond or is_counted:
            self.is_complete = False
        if run.failure and is_beyond(run.failure.outcome):
            return run._replace(failure=None)
        return run

    def _run_other(self, line: Line, at: int) -> LineRun | None:
        """Run a line with no launch, which prepares one or checks what one printed."""
        is_judged = self.is_complete and _is_independent(line)
        if not is_judged and at > self._last_launch:
            self.is_complete = False
            return None
        run = self._shell.run(line)
        if run.failure and (not is_judged or is_beyond(run.failure.outcome)):
            self.is_complete, self._is_stuck = False, True
            return run._replace(failure=None)
        return run


def _with_note(run: LineRun, note: str) -> Iterator[Ran]:
    for ran in run.stages:
        checks = (c._replace(note=note) if c.kind == SKIPPED else c for c in ran.outcome.checks)
        yield ran._replace(outcome=ran.outcome._replace(checks=tuple(checks)))


def _is_independent(line: Line) -> bool:
    """Whether `line` runs only programs that have no use for a GPU."""
    try:
        stages = [stage for pipeline in parsed(line) for stage in pipeline.stages]
    except BadInput:
        return False
    firsts = (next((word for word in stage.words if word != "not"), "") for stage in stages)
    return all(
        placeholders.command_word(word) or os.path.basename(word) in (*COMMANDS, *_TEXT_PROGRAMS)
        for word in firsts
    )
