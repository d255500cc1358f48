"""Count what a test really assembled and launched."""

from __future__ import annotations

import contextlib
import os
import re
import shlex
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ptxprobe.errors import BadInput
from ptxprobe.lit.commands import Invocation, Programs, recognise
from ptxprobe.tools.ptxas.listings import asks_for_information
from ptxprobe.values.checks import Tally, total

CHECK_ONLY = "--check-only"
_LIT_TRACE = re.compile(
    r"^# executed command: (.*)\n(?:# (?:[.|`]|note: ).*\n)*(# error: command failed)?",
    re.MULTILINE,
)
_NOT = re.compile(r"!|(.*[/\\])?not(\.exe)?")  # LLVM's config puts in the path of its own.
_BASH_TRACE = re.compile(r"^\++ (.*)$", re.MULTILINE)


class Step(NamedTuple):
    """A command that ran."""

    words: Sequence[str]
    passed: bool
    """After any `not` before it."""
    cached: bool = False


def tally(steps: Iterable[Step], programs: Programs, cwd: str) -> Tally:
    counts = []
    for step in steps:
        if step.passed and (invocation := recognise(_without_env(step.words), programs)):
            counts.append(_count(invocation, step.cached, cwd))
    return total(counts)


def steps_in_log(log: str, test_passed: bool) -> Iterator[Step]:
    """For a test that lit ran by itself: read its shell's trace, or bash's, which has no status."""
    traced = [(found[1], not found[2]) for found in _LIT_TRACE.finditer(log)]
    for line, passed in traced or [(line, test_passed) for line in _BASH_TRACE.findall(log)]:
        with contextlib.suppress(ValueError):
            yield Step(shlex.split(line), passed)


def _without_env(words: Sequence[str]) -> list[str]:
    kept = []
    for at, word in enumerate(words):
        if _NOT.fullmatch(word):
            kept.append("not")
        elif word != "env" and not re.match(r"\w+=", word):
            return [*kept, *words[at:]]
    return kept


def _count(invocation: Invocation, cached: bool, cwd: str) -> Tally:
    tool, arguments, negations = invocation
    is_refusal = negations % 2 == 1
    if tool == "launch" and not is_refusal:
        launches = _launches(arguments, cwd)
        return Tally(skipped=launches) if CHECK_ONLY in arguments else Tally(1, launched=launches)
    has_input = tool == "assemble" or (tool == "ptxas" and len(arguments) > 1)
    if has_input and not any(map(asks_for_information, arguments)):
        return Tally(int(not is_refusal), int(is_refusal), int(cached))
    return Tally()


def _launches(arguments: Sequence[str], cwd: str) -> int:
    from ptxprobe.launch.comments import read_plan

    data = next((word[len("--data=") :] for word in arguments if word.startswith("--data=")), None)
    for word in reversed(arguments):
        if os.path.isfile(path := os.path.join(cwd, word)):
            with contextlib.suppress(BadInput):
                return len(read_plan(path, data).launches)
    return 0
