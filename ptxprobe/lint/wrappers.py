"""Find the program that a command really runs, behind `not`, `timeout`, `env` and the like."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

SHELLS = ("sh", "bash")

_TOOL = re.compile(r"%?(?:.*[/\\])?(.*?)(?:-[0-9]+|_dwarf|\+\+|xx)?(?:\.exe)?")
_NEGATIONS = ("not", "!")
_WRAPPERS = (
    *_NEGATIONS,
    *("env", "timeout", "gtimeout", "time", "nice", "ionice", "nohup", "stdbuf", "setsid"),
    *("taskset", "prlimit", "setarch", "command", "exec", "valgrind", "strace", "wine", "wine64"),
)
# A wrapper's own arguments: options, variables, and numbers such as `60s` or a mask of CPUs.
_OWN_ARGUMENT = re.compile(r"-.*|\w+=.*|[0-9][\w.,-]*|x86_64|%\{?timeout\}?")
_OPTIONS_WITH_A_NAME = ("-u", "--unset", "-s", "--signal", "-C", "--chdir", "-f", "-o", "-e")
_VARIABLE = re.compile(r"\w+=.*")


class Unwrapped(NamedTuple):
    """A command without its wrappers."""

    program: str
    arguments: Sequence[str]
    is_negated: bool


def unwrapped(command: Sequence[str]) -> Unwrapped:
    """The innermost program of `command`, which is a program and its arguments."""
    at, is_negated, is_wrapped = 0, False, False
    while at < len(command) - 1:
        if tool_name(command[at]) in _WRAPPERS:
            is_negated ^= tool_name(command[at]) in _NEGATIONS
            is_wrapped = True
        elif is_wrapped and command[at] in _OPTIONS_WITH_A_NAME:
            at += "ptxas" not in command[at + 1] and at < len(command) - 2
        elif not (_OWN_ARGUMENT if is_wrapped else _VARIABLE).fullmatch(command[at]):
            break
        at += 1
    return Unwrapped(command[at], command[at + 1 :], is_negated)


@lru_cache(maxsize=256)
def tool_name(program: str) -> str:
    """The tool that `program` is: `llc` for `%llc_dwarf`, `/usr/bin/llc-17` and `llc.exe`."""
    found = _TOOL.fullmatch(program)
    return found[1] if found else program
