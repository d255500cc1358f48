"""Command lines as LLVM's programs read them: one dash or two, `-name=value` or `-name value`."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ptxprobe.errors import BadInput

_TRUTH: dict[str | None, bool] = {
    **dict.fromkeys((None, "", "1", "true", "True", "TRUE"), True),
    **dict.fromkeys(("0", "false", "False", "FALSE"), False),
}


class Flag(NamedTuple):
    name: str
    """Empty for a file name, which is then the value."""
    value: str | None

    @property
    def is_on(self) -> bool:
        if self.value not in _TRUTH:
            raise BadInput(f"-{self.name} takes 0 or 1, not '{self.value}'")
        return _TRUTH[self.value]

    def __str__(self) -> str:
        return f"-{self.name}" if self.value is None else f"-{self.name}={self.value}"


def flags_in(arguments: Sequence[str], takes_value: Callable[[str], bool]) -> Iterator[Flag]:
    words = iter(arguments)
    for word in words:
        name, equals, value = word.removeprefix("-").removeprefix("-").partition("=")
        if word == "--":
            yield from (Flag("", rest) for rest in words)
        elif not (word.startswith("-") and name):
            yield Flag("", word)
        elif equals or not takes_value(name):
            yield Flag(name, value if equals else None)
        elif (following := next(words, None)) is not None:
            yield Flag(name, following)
        else:
            raise BadInput(f"{word} needs a value")
