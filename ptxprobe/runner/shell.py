"""Run a RUN line stage by stage, and collect what its tools did."""

from __future__ import annotations

import contextlib
import functools
import io
import os
import re
import time
from collections.abc import Sequence
from typing import NamedTuple

from ptxprobe.errors import BadInput
from ptxprobe.inputs import MODULE_LIMIT, read_file
from ptxprobe.runner import placeholders
from ptxprobe.runner.bash import bash_script, needs_bash
from ptxprobe.runner.dispatch import Dispatched, Dispatcher, Request
from ptxprobe.runner.launchers import Use
from ptxprobe.runner.lit_bridge.grammar import parse_line
from ptxprobe.runner.lit_bridge.lit_shell import was_not_started
from ptxprobe.runner.negation import negated, split_prefixes
from ptxprobe.runner.redirections import Streams, redirect
from ptxprobe.runner.syntax import Line, Pipeline, Stage
from ptxprobe.values.checks import SKIPPED, Check
from ptxprobe.values.outcome import BREAKDOWN, UNSUPPORTED, Fault, Outcome

_READ_FILE = re.compile(r"%\{readfile:([^}]*)\}")


class Ran(NamedTuple):
    """One stage that ran."""

    words: tuple[str, ...]
    outcome: Outcome
    """Its status is the one after `not`, and its streams hold what went nowhere else."""
    is_fast: bool
    tool: str
    """The word of its command, without any `not`."""
    is_shell_error: bool = False
    """lit's shell could not start it, and gives up the line whatever `||` or `;` follows."""


class LineRun(NamedTuple):
    """One line that ran."""

    line: Line
    stages: tuple[Ran, ...] = ()
    failure: Ran | None = None
    """The stage that made it fail."""

    @property
    def checks(self) -> list[Check]:
        """Those of the stages that went as the test expected."""
        outcomes = (ran.outcome for ran in self.stages)
        return [check for each in outcomes if each.ok or is_beyond(each) for check in each.checks]


def is_beyond(outcome: Outcome) -> bool:
    """Whether a tool could not do what was asked of it."""
    return outcome.fault is not None and outcome.fault.kind == UNSUPPORTED


class Shell:
    """Runs the lines of one run of a test."""

    def __init__(self, dispatcher: Dispatcher, *, pipefail: bool) -> None:
        self.dispatcher, self._pipefail = dispatcher, pipefail
        self.unchecked: list[Fault] = []
        """The faults that `not` let through, and whose messages the test has not checked yet."""
        self._is_in_bash = False

    def run(self, line: Line, stand_in: Use | None = None) -> LineRun:
        """Run `line`, with `stand_in` for `%gpu-run`. Raises BadInput if it cannot be parsed."""
        if not line.text:
            return LineRun(line)
        self.dispatcher.stand_in = stand_in
        # Once bash holds the test's variables, every later line needs it.
        self._is_in_bash |= self.dispatcher.around.wants_bash and needs_bash(line.text)
        if self._is_in_bash:
            ran = self._run_in_bash(line)
            return LineRun(line, (ran,), None if ran.outcome.ok else ran)
        stages: list[Ran] = []
        failure = None
        for pipeline in parsed(line):
            if pipeline.operator != ";" and (pipeline.operator == "||") != bool(failure):
                continue
            ran_here = self._run_pipeline(pipeline)
            stages += ran_here
            if self._ends_the_line(ran_here[-1]):
                last = ran_here[-1].outcome
                is_failure = not last.ok or is_beyond(last)
                return LineRun(line, tuple(stages), ran_here[-1] if is_failure else None)
            judged = ran_here if self._pipefail else ran_here[-1:]
            failed = [ran for ran in judged if not ran.outcome.ok]
            # A crash outweighs an earlier stage's refusal, which an XFAIL would excuse.
            failure = max(failed, key=_has_broken_down, default=None)
        return LineRun(line, tuple(stages), failure)

    def _run_pipeline(self, pipeline: Pipeline) -> list[Ran]:
        piped, ran_here = b"", []
        for at, stage in enumerate(pipeline.stages):
            ran, piped = self._run_stage(stage, piped, is_piped=len(pipeline.stages) > 1)
            if ran.outcome.checks:
                ran = _with_command(ran, _spelling(pipeline.stages[: at + 1]))
            ran_here.append(ran)
            if self._ends_the_line(ran):
                break
        last = ran_here[-1]
        if piped:
            ran_here[-1] = last._replace(outcome=last.outcome._replace(stdout=piped))
        return ran_here

    def _run_stage(self, stage: Stage, piped: bytes, *, is_piped: bool) -> tuple[Ran, bytes]:
        """Returns the stage as it ran, and what it sends down the pipe."""
        dispatcher, pipe, log = self.dispatcher, io.BytesIO(), io.BytesIO()
        shell = dispatcher.shell
        words = [self._with_files_read(word) for word in stage.words]
        shown = [_shown(word, dispatcher) for word in words]
        length, negations, env = split_prefixes(shown, shell.env)
        if env is not shell.env:  # The variables that `env` sets may lead to a ptxas.
            prefixes = map(dispatcher.around.toolbox.word_with_launchers, words[:length])
            filled = [placeholders.fill(word, dispatcher.lookup) for word in prefixes]
            env = split_prefixes([*filled, *shown[length:]], shell.env).env
        redirections = [(operator, self._file(name)) for operator, name in stage.redirections]
        dispatcher.around.place.unshare((*shown[length + 1 :], *(name for _, name in redirections)))
        with contextlib.ExitStack() as files:
            streams = redirect(Streams(piped, pipe, log), redirections, shell.cwd, files)
            merges = streams.stdout is streams.stderr
            done = dispatcher.run(Request(words[length:], env, streams.stdin, merges, is_piped))
            streams.stdout.write(done.outcome.stdout)
            streams.stderr.write(done.outcome.stderr)
        outcome = (
            done.outcome if self._is_skipped(done.outcome) else negated(done.outcome, negations)
        )
        self._follow_faults(done, outcome, streams.stdin)
        # After a failure, the log also shows what went to files.
        is_lost = not outcome.ok and streams.stderr not in (pipe, log)
        outcome = outcome._replace(
            stdout=done.outcome.stdout if not outcome.ok and streams.stdout is not pipe else b"",
            stderr=done.outcome.stderr if is_lost else log.getvalue(),
            timed_out=outcome.timed_out or time.monotonic() > dispatcher.around.deadline,
        )
        tool = os.path.basename(done.words[0])
        is_shell_error = was_not_started(done.outcome) and not dispatcher.around.wants_bash
        ran = Ran((*shown[:length], *done.words), outcome, done.is_fast, tool, is_shell_error)
        return ran, pipe.getvalue()

    def _with_files_read(self, word: str) -> str:
        """`word`, with the text of the file in place of each `%{readfile:FILE}`."""
        if "%{readfile:" not in word:
            return word
        dispatcher = self.dispatcher

        def text_of(found: re.Match[str]) -> str:
            name = placeholders.fill(found[1], dispatcher.lookup)
            content = read_file(os.path.join(dispatcher.shell.cwd, name), MODULE_LIMIT)
            text = os.fsdecode(content).replace("\r\n", "\n")
            return text.rstrip("\n") if dispatcher.around.wants_bash else text  # As `$(cat FILE)`.

        return _READ_FILE.sub(text_of, word)

    def _run_in_bash(self, line: Line) -> Ran:
        dispatcher = self.dispatcher
        around, env = dispatcher.around, dispatcher.shell.env
        text = placeholders.fill_for_a_shell(
            around.toolbox.with_launchers(_READ_FILE.sub(r"$(cat \1)", line.text)),
            dispatcher.words_for,
        )
        state_file = os.path.join(around.place.temporary, "bash-state")
        bash = around.toolbox.find("bash", dispatcher.shell.cwd, env)
        if not bash:
            raise BadInput(f"{line.label} needs bash, and there is none on PATH")
        words = (bash, "-c", bash_script(text, state_file, pipefail=self._pipefail))
        outcome, _ = dispatcher.start(words, Request(words, env))
        self._follow_faults(Dispatched(words, outcome), outcome, b"")
        ran = Ran(("bash", "-c", text), outcome, False, "bash")
        return _with_command(ran, placeholders.as_written(Stage((line.text,))))

    def _file(self, name: str) -> str:
        first, *others = placeholders.fill_words(
            [name], self.dispatcher.lookup, self.dispatcher.shell.cwd
        )
        if others:
            raise BadInput(f"a redirection names several files: {first}, {others[0]}")
        return first

    def _follow_faults(self, done: Dispatched, outcome: Outcome, stdin: bytes) -> None:
        """Note a fault that passed, and drop those whose message a matcher has now accepted."""
        if self.unchecked and done.is_matcher and done.outcome.ok:
            text = b"".join((stdin, *self._files_named(done.words[1:]))).decode(errors="replace")
            self.unchecked = [
                each for each in self.unchecked if not each.quote or each.quote not in text
            ]
        if outcome.ok and outcome.fault and not is_beyond(outcome):
            self.unchecked.append(outcome.fault)

    def _files_named(self, arguments: Sequence[str]) -> list[bytes]:
        contents = []
        for argument in arguments:
            path = os.path.join(self.dispatcher.shell.cwd, argument.rpartition("=")[2])
            if os.path.isfile(path):
                with contextlib.suppress(OSError), open(path, "rb") as file:
                    contents.append(file.read(MODULE_LIMIT))
        return contents

    def _is_skipped(self, outcome: Outcome) -> bool:
        """Whether a stand-in left a launch unrun, so that there is no output to judge."""
        is_standing_in = self.dispatcher.stand_in is not None
        return is_standing_in and any(check.kind == SKIPPED for check in outcome.checks)

    def _ends_the_line(self, ran: Ran) -> bool:
        outcome = ran.outcome
        is_stopped = ran.is_shell_error or outcome.timed_out
        return is_stopped or is_beyond(outcome) or self._is_skipped(outcome)


def parsed(line: Line) -> tuple[Pipeline, ...]:
    """The pipelines of `line`. Raises BadInput for what lit's shell cannot run."""
    try:
        pipelines = parse_line(line.text)
    except BadInput as error:
        raise BadInput(f"{error} on {line.label}: {placeholders.fill(line.text, str)}") from None
    if any(pipeline.operator == "&" for pipeline in pipelines):
        raise BadInput(f"lit's shell has no `&`, which {line.label} uses")
    return pipelines


def _has_broken_down(ran: Ran) -> bool:
    return ran.outcome.fault is not None and ran.outcome.fault.kind == BREAKDOWN


def _shown(word: str, dispatcher: Dispatcher) -> str:
    return placeholders.command_word(word) or placeholders.fill(word, dispatcher.lookup)


@functools.lru_cache(maxsize=4096)
def _spelling(stages: tuple[Stage, ...]) -> str:
    return " | ".join(map(placeholders.as_written, stages))


def _with_command(ran: Ran, command: str) -> Ran:
    checks = tuple(check._replace(command=command) for check in ran.outcome.checks)
    return ran._replace(outcome=ran.outcome._replace(checks=checks))
