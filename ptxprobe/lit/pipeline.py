"""Run a plain pipeline of known tools without lit's shell.

Whatever might behave differently here is declined, before or after trying, and lit's shell runs
it instead.
"""

from __future__ import annotations

import os
import re
import time
from collections.abc import Hashable, Mapping
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from lit.ShCommands import Pipeline
from lit.util import which

from ptxprobe.errors import BadInput, BrokenTool
from ptxprobe.inputs import MODULE_LIMIT, read_file
from ptxprobe.lit.commands import NATIVE, Invocation, Programs, recognise
from ptxprobe.process import run as process
from ptxprobe.tools.call import Call
from ptxprobe.tools.legacy import call_tool
from ptxprobe.tools.ptxas.run import is_refusal
from ptxprobe.values.outcome import Outcome

_STDIN, _STDOUT, _STDERR, _MERGE = ("<",), (">",), (">", 2), (">&", 2)
_NOWHERE = ("/dev/null", os.devnull)
# Names such as /dev/stdout would mean this process's own streams. On Windows, lit also puts a
# real file in place of /dev/null.
_NEEDS_A_SHELL = re.compile(
    r"%\{readfile:|(^|=|^-o)/(proc/|dev/" + (")" if os.name == "nt" else "(?!null$))")
)
_ASSEMBLERS = ("ptxas", "assemble", "launch")
_NEVER_REMEMBERED = (*_ASSEMBLERS, "crash")
_MAY_NAME_AN_OUTPUT = re.compile(
    r"--?(o.|M|[\w-]*(output|file|dir|dump|temps|time|trace)\b(?!type))"
)


class Declined(Exception):
    """This line is for lit's shell."""


class Ran(NamedTuple):
    """One command, as lit's trace shows it."""

    words: tuple[str, ...]
    outcome: Outcome
    """Its status is the one after `not`, and its streams hold what went nowhere else."""


class Stage(NamedTuple):
    words: tuple[str, ...]
    invocation: Invocation
    redirects: Mapping[tuple[Any, ...], str]


def stages_of(command: Any, programs: Programs) -> list[Stage]:
    """`command` is from lit's shell parser."""
    if not isinstance(command, Pipeline) or command.negate:
        raise Declined
    stages = []
    for each in command.commands:
        words, redirects = tuple(each.args), dict(each.redirects)
        invocation = recognise(words, programs) if _is_plain(each) else None
        if invocation is None or invocation.negations > 1:
            raise Declined
        stages.append(Stage(words, invocation, redirects))
    return stages


def _is_plain(command: Any) -> bool:
    streams, files = zip(*command.redirects, strict=True) if command.redirects else ((), ())
    words = (*command.args, *files)
    if not all(isinstance(word, str) and not _NEEDS_A_SHELL.search(word) for word in words):
        return False
    if len(set(streams)) < len(streams) or len(set(files)) < len(files):
        return False
    if _MERGE in streams:
        return (_MERGE, "1") in command.redirects and {*streams} <= {_STDIN, _MERGE}
    return {*streams} <= {_STDIN, _STDOUT, _STDERR}


class Runner:
    """Runs the pipelines of one test, and remembers what compilers and FileCheck answered.

    An answer is used again, in this test on any toolkit, only for the same command on the same
    input after the same files were written. `start` is all else that it may depend on.
    """

    def __init__(self, memory: dict[Hashable, Any], start: Hashable, deadline: float) -> None:
        self._memory = memory
        self._history = start
        self._deadline = deadline

    def note_unknown_effects(self) -> None:
        self._history = object()

    def run(self, stages: list[Stage], cwd: str, env: Mapping[str, str]) -> list[Ran]:
        piped = b""
        results: list[Ran] = []
        try:
            for stage in stages:
                outcome = self._run_stage(
                    stage, Call(stage.invocation.arguments, piped, cwd, env=env)
                )
                if stage is not stages[-1]:
                    piped, outcome = outcome.stdout, outcome._replace(stdout=b"")
                results.append(Ran(stage.words, outcome))
                if time.monotonic() > self._deadline:
                    break
        except (OSError, BrokenTool):
            raise Declined from None  # lit has its own words for a missing file or program.
        return results

    def _run_stage(self, stage: Stage, call: Call) -> Outcome:
        invocation, redirects = stage.invocation, stage.redirects
        for stream in (_STDOUT, _STDERR):  # A shell empties these before anything is read.
            if stream in redirects:
                self._write(call.cwd, redirects[stream], b"")
        if source := redirects.get(_STDIN):
            call = call._replace(stdin=b"" if source in _NOWHERE else _read(call.cwd, source))
        outcome = self._answer(invocation, call._replace(timeout=self._deadline - time.monotonic()))
        if outcome.flooded:
            notice = f"\n{stage.words[invocation.negations]} {outcome.ending}\n"
            return Outcome(1, stderr=outcome.stderr[:1024] + os.fsencode(notice))
        # A ptxas that fails without refusing is never what `not` expects, whatever lit allows.
        is_no_answer = invocation.tool in _ASSEMBLERS and not (outcome.ok or is_refusal(outcome))
        if invocation.negations and not (outcome.timed_out or is_no_answer):
            if outcome.status < 0:
                raise Declined  # Releases of lit differ on whether `not` accepts a crash.
            outcome = outcome._replace(status=int(outcome.status == 0))
        if _MERGE in redirects:
            if outcome.stdout and outcome.stderr and invocation.tool in (NATIVE, "ptxas"):
                raise Declined  # Only one real pipe keeps the order in which it printed them.
            outcome = outcome._replace(stdout=outcome.stdout + outcome.stderr, stderr=b"")
        if _STDOUT in redirects:
            self._write(call.cwd, redirects[_STDOUT], outcome.stdout)
            outcome = outcome._replace(stdout=b"") if outcome.ok else outcome
        if _STDERR in redirects:
            self._write(call.cwd, redirects[_STDERR], outcome.stderr)
            outcome = outcome._replace(stderr=b"") if outcome.ok else outcome
        return outcome

    def _answer(self, invocation: Invocation, call: Call) -> Outcome:
        output = _output_of(call.arguments)
        if invocation.tool in _NEVER_REMEMBERED:
            writes = output not in (None, *_NOWHERE) or _names_other_outputs(invocation)
            if writes or invocation.tool == "crash":
                self.note_unknown_effects()
            return _execute(invocation, call)
        key = (self._history, invocation.tool, call.arguments, call.stdin, call.cwd)
        is_file = output not in (None, "-", *_NOWHERE)
        if key in self._memory:
            outcome, written = self._memory[key]
        else:
            outcome = _execute(invocation, call)
            if not (outcome.ok and _has_known_effects(invocation, output, outcome)):
                self.note_unknown_effects()
                return outcome
            written = Path(call.cwd, output).read_bytes() if output and is_file else b""
            self._memory[key] = outcome, written
        if output and is_file:
            self._write(call.cwd, output, written)
        assert isinstance(outcome, Outcome)
        return outcome

    def _write(self, cwd: str, name: str, data: bytes) -> None:
        if name not in _NOWHERE:
            Path(cwd, name).write_bytes(data)
            self._history = (self._history, name, data)


def _read(cwd: str, name: str) -> bytes:
    try:
        return read_file(os.path.join(cwd, name), MODULE_LIMIT)
    except BadInput:
        raise Declined from None  # lit names a missing file, and streams a huge one.


def _execute(invocation: Invocation, call: Call) -> Outcome:
    if invocation.tool != NATIVE:
        return call_tool(invocation.tool, call)
    program = _find(call.arguments[0], (call.env or {}).get("PATH", ""))
    command = (program, *call.arguments[1:])
    job = process.Job(command, call.timeout, call.stdin, call.cwd, call.env, MODULE_LIMIT)
    return process.run(job)


@lru_cache(maxsize=64)
def _find(program: str, path: str) -> str:
    found: str | None = None if program.startswith(".") else which(program, path)
    if not found:
        raise Declined
    return found


def _output_of(arguments: tuple[str, ...]) -> str | None:
    """The last `-o` wins, as after `%ptxas-verify`, which has one already."""
    outputs = [value for option, value in pairwise(arguments) if option == "-o"]
    return outputs[-1] if outputs else None


def _names_other_outputs(invocation: Invocation) -> bool:
    return any(map(_MAY_NAME_AN_OUTPUT.match, invocation.arguments))


def _has_known_effects(invocation: Invocation, output: str | None, outcome: Outcome) -> bool:
    """Whether all that it made is its streams and the file after `-o`."""
    program = invocation.arguments[0] if invocation.tool == NATIVE else invocation.tool
    if "filecheck" in os.path.basename(program).lower():
        return True
    return bool(output or outcome.stdout) and not _names_other_outputs(invocation)
