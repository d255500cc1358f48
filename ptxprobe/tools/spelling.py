"""How a command is spelt as a program, for shells and for the programs that tests start."""

from __future__ import annotations

import os
import shlex
import sys

from ptxprobe import storage

OWN_PATH_VARIABLE = "PTXPROBE_OWN_PATH"
"""A test's PATH before the chosen ptxas was put first."""
LEDGER_VARIABLE = "PTXPROBE_LEDGER"
"""The file in which a command that runs as a program records what it did."""
DATA_VARIABLE = "PTXPROBE_TEST_FOLDER"
"""The folder of a test whose `%s` is a filled-in copy."""
COVERAGE_VARIABLE = "PTXPROBE_COVERAGE"
"""Set when each check is to say what its module made use of."""

_OF_ONE_TEST = "PTXPROBE_SCRATCH"
_END_OF_WORD = r"(?![\w-])"
_PROGRAM = (sys.executable, "-P", os.path.join(storage.PACKAGE, "tools", "command.py"))
# lit keeps these from tests, and our tools need them, as they do our own variables.
_FORWARDED = (
    "CUDA_DEVICE_ORDER",
    "CUDA_MPS_PIPE_DIRECTORY",
    "CUDA_VISIBLE_DEVICES",
    "LOCALAPPDATA",
    "PYTHONPATH",
    "XDG_CACHE_HOME",
)


def as_program(
    word: str, ptxas: str, program: str | None, variables: dict[str, str] | None = None
) -> tuple[str, ...]:
    """The arguments that run the command `word` in a process of its own.

    `program` is empty for a built-in tool. With None, that process probes the tool to find it.
    """
    forwarded = {
        name: os.environ[name]
        for name in os.environ
        if name in _FORWARDED or (name.startswith("PTXPROBE_") and name != _OF_ONE_TEST)
    }
    # Tests run in other folders.
    for paths in ("PTXPROBE_HOME", "PYTHONPATH"):
        if forwarded.get(paths):
            entries = map(os.path.expanduser, forwarded[paths].split(os.pathsep))
            forwarded[paths] = os.pathsep.join(map(os.path.abspath, entries))
    assignments = map("=".join, {**forwarded, **(variables or {})}.items())
    chosen = "--probe" if program is None else f"--program={program}"
    return (*_PROGRAM, *assignments, f"--ptxas={ptxas}", chosen, word.lstrip("%"))


def substitution_words(word: str, ptxas: str, program: str | None = None) -> tuple[str, ...]:
    """What the substitution `word` stands for under stock lit. LLVM's two need no Python."""
    if word == "%ptxas":
        return (ptxas,)
    if word == "%ptxas-verify":
        return (ptxas, "-c", "-o", os.devnull, "-")
    return as_program(word, ptxas, program)


def pattern_of(word: str) -> str:
    """The substitution's pattern, which leaves a longer name such as `%ptxas_flags` alone."""
    return word + _END_OF_WORD


def quoted(*words: str) -> str:
    """The value of a substitution for `words`, with `%` kept from later substitutions."""
    return shlex.join(words).replace("%", "%%")


def shell_script(command: tuple[str, ...], prologue: str = "") -> bytes:
    """A script that runs `command` with the script's own arguments after it."""
    return os.fsencode(f'#!/bin/sh\n{prologue}exec {shlex.join(command)} "$@"\n')


def with_first_on_path(environment: dict[str, str], folder: str) -> dict[str, str]:
    """The variables that make `folder` the first place in which programs look for a ptxas."""
    own = environment.get("PATH", "")
    compilers = environment.get("COMPILER_PATH")  # clang prefers the system's CUDA to PATH.
    return {
        OWN_PATH_VARIABLE: environment.get(OWN_PATH_VARIABLE, own),
        "PATH": os.pathsep.join(filter(None, (folder, own))),
        "COMPILER_PATH": os.pathsep.join(filter(None, (folder, compilers))),
    }
