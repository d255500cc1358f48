"""Recognise the commands of a RUN line."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from typing import NamedTuple

from ptxprobe.lit.words import TOOL_COMMAND

NATIVE = "native"
_FILTERS = re.compile(r"(llc|opt|clang|clang\+\+|FileCheck)(-[0-9]+)?(\.exe)?", re.IGNORECASE)


class Programs(NamedTuple):
    """The native programs of a run."""

    ptxas: str | None
    filters: frozenset[str] = frozenset()
    """Compilers and FileCheck that the user chose, under whatever name."""


class Invocation(NamedTuple):
    tool: str
    """A module of `ptxprobe.tools`, or NATIVE."""
    arguments: tuple[str, ...]
    """For `ptxas` and NATIVE, the first is the program."""
    negations: int


def recognise(words: Sequence[str], programs: Programs) -> Invocation | None:
    """None for anything but a known tool, perhaps behind `not`."""
    negations = next((at for at, word in enumerate(words) if word != "not"), 0)
    words = tuple(words[negations:])
    if words[: len(TOOL_COMMAND)] == TOOL_COMMAND:
        at = next(at for at in range(len(TOOL_COMMAND), len(words)) if "=" not in words[at])
        return Invocation(words[at], words[at + 1 :], negations)
    if words and words[0] == programs.ptxas:
        return Invocation("ptxas", words, negations)
    if words and (words[0] in programs.filters or _FILTERS.fullmatch(os.path.basename(words[0]))):
        return Invocation(NATIVE, words, negations)
    return None
