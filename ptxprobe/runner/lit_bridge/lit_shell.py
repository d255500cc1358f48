"""lit's internal shell, given one command at a time."""

from __future__ import annotations

import copy
import os
import threading
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from lit import ShCommands, TestRunner

from ptxprobe.values.outcome import MISTAKE, Fault, Outcome

NOT_FOUND = 127
"""The status of a command that a shell could not start."""
STATE_BUILTINS = frozenset({"cd", "export", "popd", "pushd", "ulimit", "umask", ":"})
"""The commands that act on the shell itself."""
FILE_BUILTINS = frozenset({"mkdir", "rm"})


class LitShell:
    """The state of one test's shell: its folder, its variables and its limits."""

    def __init__(self, cwd: str, env: Mapping[str, str], scratch: str) -> None:
        self._state = TestRunner.ShellEnvironment(cwd, env)
        self._streams = [os.path.join(scratch, name) for name in ("stdin", "stdout")]

    @property
    def cwd(self) -> str:
        return str(self._state.cwd)

    @property
    def env(self) -> Mapping[str, str]:
        variables: Mapping[str, str] = self._state.env
        return variables

    @property
    def has_limits(self) -> bool:
        """Whether `ulimit` or `umask` is in force, which only lit's shell can apply."""
        state = self._state
        return bool(getattr(state, "ulimit", None)) or getattr(state, "umask", -1) != -1

    def run_builtin(self, words: Sequence[str]) -> Outcome:
        """Run a command that lit carries out in this process."""
        return _execute(ShCommands.Command(words, []), self._state, 0)

    def run_program(
        self, words: Sequence[str], env: Mapping[str, str], stdin: bytes, merges: bool, limit: float
    ) -> Outcome:
        """Have lit start a program. Its streams go through files, since lit would decode them."""
        source, sink = self._streams
        Path(source).write_bytes(stdin)
        Path(sink).write_bytes(b"")
        redirects = [(("<",), source), ((">",), sink), *([((">&", 2), "1")] if merges else [])]
        state = copy.copy(self._state)
        state.env = {"PATH": "", **env}  # A copy, since lit's `cat` and `diff` change it.
        outcome = _execute(ShCommands.Command(words, redirects), state, max(limit, 0.001))
        return outcome._replace(stdout=Path(sink).read_bytes())


def framed(title: str, text: str, limit: int) -> str:
    """A stream's text, as lit's log shows it."""
    return str(TestRunner.formatOutput(title, text, limit))


def update_test(
    test: Any, lit_config: Any, words: Sequence[str], outcome: Outcome, lines: list[str]
) -> str:
    """Offer a failed command to the updaters of `lit --update-tests`, and return what they did."""
    if not getattr(lit_config, "update_tests", False) or test.isExpectedToFail():
        return ""
    stdout, stderr = (data.decode(errors="replace") for data in (outcome.stdout, outcome.stderr))
    command = ShCommands.Command(words, [])
    failure = TestRunner.ShellCommandResult(command, stdout, stderr, outcome.status, False)
    answers = (updater(failure, test, lines) for updater in lit_config.test_updaters)
    return str(next(filter(None, answers), ""))


def _execute(command: Any, state: Any, limit: float) -> Outcome:
    results: list[Any] = []
    try:
        status, expired = TestRunner.executeShCmd(
            ShCommands.Pipeline([command]), state, results, limit
        )
    except TestRunner.InternalShellError as error:  # Later releases catch it themselves.
        return not_started(error.message)
    finally:
        _cancel_timers()
    if not results:
        return Outcome(1, timed_out=bool(expired))
    stdout, stderr = (os.fsencode(text) for text in (results[0].stdout, results[0].stderr))
    if status == NOT_FOUND and stderr and not stderr.endswith(b"\n"):  # It is lit's own message.
        return not_started(results[0].stderr)
    return Outcome(int(results[0].exitCode), stdout, stderr, bool(expired))


def not_started(message: str) -> Outcome:
    """The outcome of a command that could not be started."""
    return Outcome(NOT_FOUND, stderr=os.fsencode(f"{message}\n"), fault=Fault(MISTAKE, message))


def was_not_started(outcome: Outcome) -> bool:
    return outcome.fault is not None and outcome == not_started(outcome.fault.message)


def _cancel_timers() -> None:
    """Stop the timer that lit's shell leaves running when it raises, which would block our exit."""
    for thread in threading.enumerate():
        if isinstance(thread, threading.Timer):
            thread.cancel()
