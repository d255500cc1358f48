"""`not`, `not --crash`, `!` and `env` before a command, and what each kind of `not` accepts."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ptxprobe.values.outcome import BREAKDOWN, MISTAKE, UNSUPPORTED, Fault, Outcome

NOT, NOT_CRASH = "not", "not --crash"

_NOT = re.compile(r"!|(.*[/\\])?not(\.exe)?")  # LLVM's config puts in the path of its own.
# As LLVM's `not` sets them: an expected crash needs no stack trace, which takes seconds.
_QUIET_CRASH = {"LLVM_DISABLE_CRASH_REPORT": "1", "LLVM_DISABLE_SYMBOLIZATION": "1"}


class Prefixes(NamedTuple):
    """What stands before a stage's command."""

    length: int
    """How many words they take."""
    negations: tuple[str, ...]
    """NOT or NOT_CRASH for each, outermost first."""
    env: Mapping[str, str]


def split_prefixes(words: Sequence[str], env: Mapping[str, str]) -> Prefixes:
    """Read the prefixes of a stage. `env` is the shell's, and is returned itself if unchanged."""
    at, negations = 0, []
    while at + 1 < len(words):
        if _NOT.fullmatch(words[at]):
            expects_crash = words[at + 1] == "--crash" and at + 2 < len(words)
            negations.append(NOT_CRASH if expects_crash else NOT)
            env = {**env, **_QUIET_CRASH} if expects_crash else env
            at += 1 + expects_crash
        elif os.path.basename(words[at]) == "env" and (found := _read_env(words, at + 1, env)):
            at, env = found
        else:
            break
    return Prefixes(at, tuple(negations), env)


def negated(outcome: Outcome, negations: Sequence[str]) -> Outcome:
    """`outcome` after its `not`s, none of which accepts a fault for a refusal.

    A mistake whose message the test may yet check comes out with status 0 and its fault kept.
    """
    for negation in reversed(negations):
        fault = outcome.fault
        if outcome.timed_out or outcome.flooded or (fault and fault.kind == UNSUPPORTED):
            break
        if negation == NOT_CRASH and _is_a_crash(fault):
            outcome = outcome._replace(status=0, fault=None, error="")
        elif negation == NOT_CRASH or (fault and not (fault.kind == MISTAKE and fault.quote)):
            outcome = outcome._replace(status=outcome.status or 1)
        else:
            outcome = outcome._replace(status=int(outcome.status == 0))
    return outcome


def _is_a_crash(fault: Fault | None) -> bool:
    """Whether a tool broke down on its input. One that could not start has our message instead."""
    return fault is not None and fault.kind == BREAKDOWN and not fault.quote


def _read_env(
    words: Sequence[str], at: int, env: Mapping[str, str]
) -> tuple[int, dict[str, str]] | None:
    """Where the command after `env` starts, and its variables. None leaves it to the program."""
    changed = dict(env)
    while at < len(words):
        if words[at] == "-i":
            changed.clear()
        elif words[at] == "-u" and at + 1 < len(words):
            changed.pop(words[(at := at + 1)], None)
        elif words[at].startswith("-"):
            return None
        elif "=" in words[at]:
            name, _, changed[name] = words[at].partition("=")
        else:
            return at, changed
        at += 1
    return None
