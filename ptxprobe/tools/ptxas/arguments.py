"""ptxas's command line, as options and inputs."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ptxprobe.tools.ptxas.listings import asks_for_information

STDIN = "-"

_LONG_NAMES = {
    "arch": "gpu-name",
    "c": "compile-only",
    "e": "entry",
    "ias": "input-as-string",
    "m": "machine",
    "o": "output-file",
    "optf": "options-file",
}
# Options whose value may be the next word, and could be taken for an input file.
_WITH_VALUE = {*_LONG_NAMES.values()} - {"compile-only"}


class Arguments(NamedTuple):
    options: Mapping[str, str]
    """Long name, without dashes -> value. As in ptxas, the last of a repeated option wins."""
    inputs: tuple[str, ...]
    """The words that name modules: files that exist, and STDIN."""
    is_question: bool
    """ptxas will print something about itself, such as its version, and read no module."""

    @property
    def assembles(self) -> bool:
        """Whether an exit status of 0 means that machine code was made."""
        has_module = bool(self.inputs or {"input-as-string", "options-file"} & self.options.keys())
        is_virtual = self.options.get("gpu-name", "").startswith(("compute_", "lto_"))
        return has_module and not self.is_question and not is_virtual


def parse_arguments(arguments: Sequence[str], cwd: str) -> Arguments:
    options, inputs = {}, []
    remaining = iter(arguments)
    for word in remaining:
        if word.startswith("-") and word != STDIN:
            name, equals, value = word.lstrip("-").partition("=")
            name = _LONG_NAMES.get(name, name)
            options[name] = next(remaining, "") if name in _WITH_VALUE and not equals else value
        elif word == STDIN or os.path.exists(os.path.join(cwd, word)):
            inputs.append(word)
    return Arguments(options, tuple(inputs), any(map(asks_for_information, arguments)))
