"""What a ptxas command line asks for: its options' values, and the modules that it names."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ptxprobe.tools.ptxas.listings import asks_for_information
from ptxprobe.tools.ptxas.options import options_in

STDIN = "-"

# Options whose value may be the next word, and could be taken for an input file.
_WITH_VALUE = (
    "gpu-name",
    "e",
    "entry",
    "input-as-string",
    "machine",
    "output-file",
    "options-file",
)


class CommandLine(NamedTuple):
    """One command line."""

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


def parse_arguments(arguments: Sequence[str], cwd: str) -> CommandLine:
    """Read `arguments`, whose relative paths start at `cwd`."""
    options = {}
    inputs: list[str] = []
    for name, words in options_in(arguments):
        if name:
            first, words = words[0], words[1:]
            options[name] = first.partition("=")[2]
            if name in _WITH_VALUE and words and "=" not in first and not first[-1].isdigit():
                options[name], words = words[0], words[1:]
        inputs += (
            each for each in words if each == STDIN or os.path.exists(os.path.join(cwd, each))
        )
    return CommandLine(options, tuple(inputs), any(map(asks_for_information, arguments)))
