"""ptxas's own command line, as options with their values. Pure."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple

_LONG_NAMES = {
    "arch": "gpu-name",
    "c": "compile-only",
    "g": "device-debug",
    "ias": "input-as-string",
    "lineinfo": "generate-line-info",
    "m": "machine",
    "o": "output-file",
    "O": "opt-level",
    "optf": "options-file",
    "v": "verbose",
}
_NAME = re.compile(r"--?([Om](?=\d)|[^=]*)")
_TAKES_A_FILE = ("output-file", "options-file", "apply-controls", "fdevice-time-trace")
_NO_PATH = re.compile(r"[\w,=+-]*")


class Option(NamedTuple):
    name: str
    """The long name without its dashes, for the common options; else the name as it is spelt."""
    arguments: tuple[str, ...]
    """The option itself, and its value if that stands apart."""

    @property
    def may_name_a_file(self) -> bool:
        return self.name in _TAKES_A_FILE or not _NO_PATH.fullmatch("".join(self.arguments))


def options_in(flags: Iterable[str]) -> list[Option]:
    """Group `flags`. An argument with no dash is the value of the option before it."""
    options: list[Option] = []
    for flag in flags:
        if found := _NAME.match(flag):
            options.append(Option(_LONG_NAMES.get(found[1], found[1]), (flag,)))
        else:
            name, arguments = options.pop() if options else ("", ())
            options.append(Option(name, (*arguments, flag)))
    return options
