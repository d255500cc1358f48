"""The `%if` tree of a RUN line, and each command that it can expand to.

line := (TEXT | "%if " CONDITION "%{" line "%}" ["%else" "%{" line "%}"])*
"""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import NamedTuple

from ptxprobe.errors import BadInput
from ptxprobe.features.expression import NESTING_LIMIT
from ptxprobe.lint import conditions
from ptxprobe.lint.conditions import Condition
from ptxprobe.lint.source import Text

EXPANSION_LIMIT = 256
MARK = "#"

_PTXAS = r"%ptxas[\w-]*|%\{ptxas[\w-]*\}|%gpu-run|%sass|ptxas(?:\.exe)?"
_COMPILERS = r"%?mlir-opt|%?clang(?:\+\+|xx)?(?:-[0-9]+)?|%sycl|icpx"
_TOKEN = re.compile(
    rf"(?=[%pmci])(?:%if[ \t(!]|%\}}|%else\b"
    rf"|(?<![^\s|;&{{\"'])(?P<program>{_PTXAS}|(?P<compiler>{_COMPILERS}))"
    r"(?![^\s|;&<>%\"']))"
)
_ELSE = re.compile(r"\s*%else\s*(%\{)?")


@dataclass(eq=False, slots=True)
class Guard:
    """The condition of a `%if`, or one expression of a REQUIRES, UNSUPPORTED or XFAIL."""

    keyword: str
    line: int
    text: Text
    within: GuardPath
    condition: Condition = "unparsed"
    fault: str = ""
    """Why lit cannot parse it."""
    start: int = 0
    """Where its `%if` stands in the RUN line."""
    branches: tuple[tuple[int, int], ...] = ()
    """The range in the RUN line of its branch, and of its `%else` if it has one."""
    argument: str = ""
    """Its branch, if that is only part of a command."""

    def __post_init__(self) -> None:
        try:
            self.condition = conditions.parse(self.text.value)
        except BadInput as error:
            self.fault = str(error)

    @property
    def end(self) -> int:
        """Where its last `%}` ends in the RUN line."""
        return self.branches[-1][1] + 2


GuardPath = tuple[tuple[Guard, bool], ...]
"""Guards, each with the value that it must have."""


class ProgramName(NamedTuple):
    """A word of a RUN line that names ptxas, or a program that may start it."""

    start: int
    end: int
    within: GuardPath
    is_compiler: bool


class Expansion(NamedTuple):
    """The command that a RUN line becomes where its guards have the values of `path`."""

    path: GuardPath = ()
    command: str = ""
    """Each program ends in MARK and its place among the line's, to be known once parsed."""


_NOTHING = [Expansion()]


class IfTree(NamedTuple):
    """The guards, programs and expansions of one RUN line."""

    guards: list[Guard]
    programs: list[ProgramName]
    expansions: list[Expansion]
    """Empty if there are too many."""


def tree_of(text: Text, line: int) -> IfTree:
    """Read the `%if` tree of a RUN line. Raises BadInput where lit cannot expand `text`."""
    reader = _Reader(text, line)
    reader.at = len(text.value) - len(text.value.lstrip())
    expansions = reader.sequence(())
    return IfTree(reader.guards, reader.programs, expansions)


class _Reader:
    def __init__(self, text: Text, line: int) -> None:
        self.text, self.line, self.at = text, line, 0
        self.guards: list[Guard] = []
        self.programs: list[ProgramName] = []

    def sequence(self, within: GuardPath) -> list[Expansion]:
        """Read up to the end, or inside a branch up to and including its `%}`."""
        value, expansions, plain = self.text.value, _NOTHING, ""
        while token := _TOKEN.search(value, self.at):
            plain += value[self.at : token.start()]
            self.at = token.end()
            if token["program"]:
                plain += f"{token[0]}{MARK}{len(self.programs)}"
                self.programs.append(ProgramName(*token.span(), within, bool(token["compiler"])))
            elif token[0] == "%if ":
                choices = self._conditional(within, token.start())
                expansions, plain = _product(_with_text(expansions, plain), choices), ""
            elif token[0] == "%}" and within:
                return _with_text(expansions, plain)
            else:
                raise BadInput(_misplaced(token[0]))
        if within:
            raise BadInput("'%}' is missing for %if")
        return _with_text(expansions, plain + value[self.at :])

    def _conditional(self, within: GuardPath, start: int) -> list[Expansion]:
        value = self.text.value
        opening = value.find("%{", self.at)
        if opening < 0:
            raise BadInput("'%{' is missing for %if")
        if len(within) >= NESTING_LIMIT:
            raise BadInput(f"%if nests deeper than the limit of {NESTING_LIMIT}")
        guard = Guard("%if", self.line, self.text.stripped(self.at, opening), within, start=start)
        self.guards.append(guard)
        self.at, programs_before = opening + 2, len(self.programs)
        taken, other = self.sequence((*within, (guard, True))), _NOTHING
        guard.branches = ((opening + 2, self.at - 2),)
        if otherwise := _ELSE.match(value, self.at):
            if not otherwise[1]:
                raise BadInput("'%{' is missing for %else")
            self.at = otherwise.end()
            other = self.sequence((*within, (guard, False)))
            guard.branches += ((otherwise.end(), self.at - 2),)
        if len(self.programs) == programs_before and value[:start].rstrip()[-2:] not in ("", "%{"):
            guard.argument = value[slice(*guard.branches[0])].strip()
        both = [Expansion(((guard, True), *path), command) for path, command in taken]
        both += [Expansion(((guard, False), *path), command) for path, command in other]
        return both if taken and other else []


def _with_text(expansions: list[Expansion], text: str) -> list[Expansion]:
    if expansions is _NOTHING:
        return [Expansion((), text)] if text else expansions
    return [Expansion(path, command + text) for path, command in expansions] if text else expansions


def _product(firsts: list[Expansion], seconds: list[Expansion]) -> list[Expansion]:
    if len(firsts) * len(seconds) > EXPANSION_LIMIT:
        return []
    if firsts is _NOTHING:
        return seconds
    return [Expansion(a.path + b.path, a.command + b.command) for a in firsts for b in seconds]


def _misplaced(token: str) -> str:
    if token.startswith("%if"):
        return "%if must be followed by a space"
    return "'%}' closes nothing" if token == "%}" else "%else does not follow the '%}' of a %if"
