"""The arguments of one command of a RUN line, in which substitutions may still hide some."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterable
from functools import lru_cache

from ptxprobe.errors import BadInput
from ptxprobe.tools.flags import flags_in

# Of llc, clang and ptxas, the flags whose value lint reads or could take for an input file.
_WITH_VALUE = frozenset(
    {
        *("o", "output-file", "arch", "gpu-name", "m", "machine", "x", "Xcuda-ptxas"),
        *("Ofc", "Ofast-compile", "cuda-gpu-arch", "offload-arch"),
        *("mtriple", "march", "mcpu", "mattr"),
        *("triple", "target", "target-cpu", "target-feature", "link", "include"),
    }
)
_PATH = re.compile(r"%[/:]?(?:[tT]|[sSp](?![a-z_]))")
_OTHER_SPELLINGS = re.compile(r"^%[/:]?(?:(p)|(?=[stST]))")


class CommandLine:
    """A command's flags by name, and its files."""

    def __init__(self, arguments: Iterable[str]) -> None:
        self.values: dict[str, list[str]] = {}
        self.files: list[str] = []
        self.has_hidden_flags = False
        """Whether there is a substitution from the suite's config, which may stand for any."""
        plain = [each for each in arguments if each != "-Xclang"]
        with contextlib.suppress(BadInput):  # The last flag lacks its value; the tool will say so.
            for name, value in flags_in(plain, _WITH_VALUE.__contains__):
                if name:
                    self.values.setdefault(name, []).append(value or "")
                elif value:
                    self._add_operand(value)

    def has(self, *names: str) -> bool:
        return not self.values.keys().isdisjoint(names)

    def last(self, *names: str) -> str | None:
        """The last value of the first of `names` that is given."""
        for name in names:
            if name in self.values:
                return self.values[name][-1]
        return None

    def listed(self, *names: str) -> list[str]:
        """Every item in the comma-separated values of `names`."""
        values = (value for name in names for value in self.values.get(name, ()))
        return [item for value in values for item in value.split(",")]

    def _add_operand(self, operand: str) -> None:
        if operand.startswith(("%", "@", "$")) and not _PATH.match(operand):
            self.has_hidden_flags = True
        elif operand.startswith("%") or "." in operand or "/" in operand:
            self.files.append(file_name(operand))


def is_hidden(value: str) -> bool:
    """Whether a substitution or a variable keeps lint from knowing `value`."""
    return "%" in value or "$" in value


@lru_cache(maxsize=1024)
def file_name(spelling: str) -> str:
    """One spelling for each file: `%t` for `%/t`, and `%S` for `%p`."""
    return _OTHER_SPELLINGS.sub(lambda found: "%S" if found[1] else "%", spelling)
