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

_PTXAS = r"%ptxas[\w-]*|%\{ptxas[\w-]*\}|%gpu-run|ptxas(?:\.exe)?"
_TOKEN = re.compile(
    rf"%if[ \t(!]|%\}}|%else\b|(?=[%p])(?<![^\s|;&{{\"'])(?P<word>{_PTXAS})(?![^\s|;&<>%\"'])"
)
_ELSE = re.compile(r"\s*%else\s*(%\{)?")


@dataclass(eq=False, slots=True)
class Guard:
    """The condition of a `%if`, or one expression of a REQUIRES, UNSUPPORTED or XFAIL."""

    keyword: str
    line: int
    text: Text
    within: Path
    condition: Condition = "unparsed"
    fault: str = ""
    """Why lit cannot parse it."""
    branches: tuple[tuple[int, int], ...] = ()
    """The range in the RUN line of its branch, and of its `%else` if it has one."""
    selects_arguments: bool = False
    """It stands inside a command, so that its being false switches no check off."""

    def __post_init__(self) -> None:
        try:
            self.condition = conditions.parse(self.text.value)
        except BadInput as error:
            self.fault = str(error)


Path = tuple[tuple[Guard, bool], ...]
"""Guards, each with the value that it must have."""


class Word(NamedTuple):
    """A word that may start ptxas."""

    start: int
    end: int
    within: Path


class Expansion(NamedTuple):
    path: Path = ()
    pieces: tuple[str | Word, ...] = ()

    @property
    def words(self) -> list[Word]:
        return [piece for piece in self.pieces if isinstance(piece, Word)]


class Tree(NamedTuple):
    guards: list[Guard]
    words: list[Word]
    expansions: list[Expansion]
    """Empty if there are too many."""


def tree_of(text: Text, line: int) -> Tree:
    """Raises BadInput where lit cannot expand `text`."""
    reader = _Reader(text, line)
    expansions = reader.sequence(())
    return Tree(reader.guards, reader.words, expansions)


def command_of(expansion: Expansion, text: Text) -> str:
    """Each word is marked with its place in `expansion.words`, to be known again once parsed."""
    parts, number = [], 0
    for piece in expansion.pieces:
        if isinstance(piece, Word):
            piece = f"{text.value[piece.start : piece.end]}{MARK}{number}"
            number += 1
        parts.append(piece)
    return "".join(parts).strip()


class _Reader:
    def __init__(self, text: Text, line: int) -> None:
        self.text, self.line, self.at = text, line, 0
        self.guards: list[Guard] = []
        self.words: list[Word] = []

    def sequence(self, within: Path) -> list[Expansion]:
        """Read up to the end, or inside a branch up to and including its `%}`."""
        value = self.text.value
        expansions = [Expansion()]
        while True:
            token = _TOKEN.search(value, self.at)
            pieces: tuple[str | Word, ...] = (value[self.at : token.start() if token else None],)
            choices = None
            if token:
                self.at = token.end()
                if token["word"]:
                    self.words.append(Word(token.start(), token.end(), within))
                    pieces += (self.words[-1],)
                elif token[0] == "%if ":
                    choices = self._conditional(within, token.start())
                elif token[0] != "%}" or not within:
                    raise BadInput(_misplaced(token[0]))
            elif within:
                raise BadInput("'%}' is missing for %if")
            expansions = [Expansion(path, before + pieces) for path, before in expansions]
            if choices is not None:
                expansions = _product(expansions, choices)
            if not token or token[0] == "%}":
                return expansions

    def _conditional(self, within: Path, start: int) -> list[Expansion]:
        value = self.text.value
        opening = value.find("%{", self.at)
        if opening < 0:
            raise BadInput("'%{' is missing for %if")
        if len(within) >= NESTING_LIMIT:
            raise BadInput(f"%if nests deeper than the limit of {NESTING_LIMIT}")
        guard = Guard("%if", self.line, self.text.stripped(self.at, opening), within)
        self.guards.append(guard)
        self.at, words_before = opening + 2, len(self.words)
        taken, other = self.sequence((*within, (guard, True))), [Expansion()]
        guard.branches = ((opening + 2, self.at - 2),)
        if otherwise := _ELSE.match(value, self.at):
            if not otherwise[1]:
                raise BadInput("'%{' is missing for %else")
            self.at = otherwise.end()
            other = self.sequence((*within, (guard, False)))
            guard.branches += ((otherwise.end(), self.at - 2),)
        follows_words = bool(value[:start].strip()) and not value[:start].rstrip().endswith("%{")
        guard.selects_arguments = follows_words and len(self.words) == words_before
        if not taken or not other:
            return []
        return [
            Expansion(((guard, truth), *path), pieces)
            for truth, branch in ((True, taken), (False, other))
            for path, pieces in branch
        ]


def _product(firsts: list[Expansion], seconds: list[Expansion]) -> list[Expansion]:
    if len(firsts) * len(seconds) > EXPANSION_LIMIT:
        return []
    return [Expansion(a.path + b.path, a.pieces + b.pieces) for a in firsts for b in seconds]


def _misplaced(token: str) -> str:
    if token.startswith("%if"):
        return "%if must be followed by a space"
    return "'%}' closes nothing" if token == "%}" else "%else does not follow the '%}' of a %if"
