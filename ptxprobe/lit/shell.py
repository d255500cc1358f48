"""Run a test's lines: plain pipelines directly, and the rest in lit's shell."""

from __future__ import annotations

import os
import shlex
import time
from collections.abc import Hashable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from lit import ShUtil, Test, TestRunner

from ptxprobe.errors import BadInput
from ptxprobe.lit import compat
from ptxprobe.lit.commands import Programs
from ptxprobe.lit.pipeline import Declined, Ran, Runner, stages_of
from ptxprobe.lit.script import Line
from ptxprobe.lit.tally import Step
from ptxprobe.tools.call import FOREVER
from ptxprobe.values.outcome import Outcome

_COMMAND_NOT_FOUND = 127
_SHOWN_OF_A_STREAM = 10240

# What compilers and FileCheck answered in the test at hand, on any toolkit.
_memory: dict[str, dict[Hashable, Any]] = {}


class Parsed(NamedTuple):
    line: Line
    command: Any
    """From lit's shell parser; None for a line that its guard left empty."""


def parse(lines: Sequence[Line], pipefail: bool) -> list[Parsed]:
    return [Parsed(line, _parse(line, pipefail) if line.command else None) for line in lines]


@lru_cache(maxsize=64)
def _parse(line: Line, pipefail: bool) -> Any:
    try:
        return ShUtil.ShParser(line.command, os.name == "nt", pipefail).parse()
    except Exception:  # lit's parser fails in many ways, assertions among them.
        raise BadInput(f"shell parser error on {line.label}: {line.command}") from None


class Shell:
    """One test's working folder, environment, deadline and log."""

    def __init__(self, test: Any, lit_config: Any, content: bytes, programs: Programs) -> None:
        self.steps: list[Step] = []
        self._log: list[str] = []
        self._status = 0
        self._programs = programs
        self._limit = compat.timeout_of(test, lit_config)
        self._shown = int(lit_config.params.get("output_limit", _SHOWN_OF_A_STREAM))
        self._deadline = time.monotonic() + (self._limit or FOREVER)
        self._env = {**test.config.environment, "LIT_CURRENT_TESTCASE": test.getFullName()}
        self._state = TestRunner.ShellEnvironment(os.path.dirname(test.getExecPath()), self._env)
        if test.getSourcePath() not in _memory:
            _memory.clear()
        memory = _memory.setdefault(test.getSourcePath(), {})
        self._runner = Runner(memory, (content, frozenset(self._env.items())), self._deadline)

    def run(self, parsed: Parsed) -> bool:
        line, command = parsed
        if command is None:
            self._log.append(f"# {line.label} has no command after substitutions\n")
            return True
        self._log.append(f"# {line.label}\n{line.command}\n")
        try:
            self._status, results = self._run_directly(command)
        except Declined:
            self._runner.note_unknown_effects()
            self._status, results = self._run_in_lit(command)
        for words, outcome in results:
            self.steps.append(Step(words, outcome.ok, outcome.cached))
            self._log.append(self._trace(words, outcome))
        if self._status == 0 and time.monotonic() > self._deadline:
            self._status = 1
        return self._status == 0

    def result(self) -> Any:
        code, head = Test.PASS, f"Exit Code: {self._status}\n"
        if self._status and time.monotonic() > self._deadline:
            code, head = Test.TIMEOUT, f"{head}Timeout: Reached timeout of {self._limit} seconds\n"
        elif self._status:
            code = Test.FAIL
        return Test.Result(
            code, f"{head}\nCommand Output (stdout):\n--\n{''.join(self._log)}\n--\n"
        )

    def _run_directly(self, command: Any) -> tuple[int, list[Ran]]:
        state = self._state
        if state.env != self._env or getattr(state, "ulimit", None) or compat.has_umask(state):
            raise Declined
        results = self._runner.run(stages_of(command, self._programs), state.cwd, state.env)
        statuses = [ran.outcome.status or int(ran.outcome.timed_out) for ran in results]
        failures = [status for status in statuses if status] if command.pipe_err else []
        return (failures or statuses)[-1], results

    def _run_in_lit(self, command: Any) -> tuple[int, list[Ran]]:
        results: list[Any] = []
        left = max(self._deadline - time.monotonic(), 0.001) if self._limit else 0
        try:
            status, _ = TestRunner.executeShCmd(command, self._state, results, left)
        except TestRunner.InternalShellError as error:  # Later releases catch it themselves.
            status = _COMMAND_NOT_FOUND
            results.append(
                TestRunner.ShellCommandResult(error.command, "", error.message, status, 0)
            )
        # lit's `cat` and `diff` set this for themselves; it is no change of the test's.
        self._env = {**self._env, **{k: v for k, v in self._state.env.items() if k == "PYTHONPATH"}}
        return 1 if status is None else int(status), list(map(_as_ran, results))

    def _trace(self, words: Sequence[str], outcome: Outcome) -> str:
        trace = f"# executed command: {_joined(tuple(words))}\n"
        for name, data in (("stdout", outcome.stdout), ("stderr", outcome.stderr)):
            if data:
                text = data.decode(errors="replace")
                trace += TestRunner.formatOutput(f"command {name}", text, self._shown)
        if outcome.crashed:
            trace += f"# note: the command {outcome.ending}\n"
        if outcome.status:
            trace += f"# error: command failed with exit status: {outcome.status}\n"
        if outcome.timed_out:
            trace += "# error: command reached timeout: True\n"
        return trace


@lru_cache(maxsize=64)
def _joined(words: tuple[str, ...]) -> str:
    return shlex.join(words)


def _as_ran(result: Any) -> Ran:
    redirected = b"".join(data for _, _, data in result.outputFiles)
    stdout, stderr = (text.encode(errors="replace") for text in (result.stdout, result.stderr))
    outcome = Outcome(int(result.exitCode), redirected + stdout, stderr, result.timeoutReached)
    return Ran(tuple(map(str, result.command.args)), outcome)
