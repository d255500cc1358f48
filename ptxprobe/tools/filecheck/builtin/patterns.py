"""The text after a directive's colon, as the package's micro-operations.

pattern := (TEXT | "{{" REGEX "}}" | "[[" NAME [":" REGEX] "]]" | "[[" NUMBER "]]")*
NUMBER  := "@LINE" [OFFSET] | "#" ["%" FORMAT ","] ([NAME ":"] | (NAME | "@LINE") [OFFSET])
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from filecheck.ops import RE, Capture, Literal, Subst, UOp

from ptxprobe.errors import BadInput, Unsupported
from ptxprobe.tools.filecheck.builtin import posix

LINE = "@LINE"
NAME = r"\$?[A-Za-z_][A-Za-z0-9_]*"

_OPENING = re.compile(r"\{\{|\[\[(?!\[)")
_BRACKET = re.compile(r"\\.|\[|\]")
_STRING = re.compile(rf"({NAME})(?::(.*))?")
_OLD_LINE = re.compile(r"@LINE([+-][0-9]{1,18})?")
_NUMBER = re.compile(
    rf"""\#[ ]*(?:%(?P<format>[udxX])[ ]*,[ ]*)?
    (?:(?P<defined>{NAME})[ ]*:
      | (?P<used>{NAME}|@LINE)(?:[ ]*(?P<sign>[+-])[ ]*(?P<offset>0|[1-9][0-9]{{0,17}}))?
    )?[ ]*""",
    re.VERBOSE,
)
_EXPRESSION = re.compile(r"#[\w $@%#.,:=()+-]*")
_DIGITS = {"u": "[0-9]+", "d": "-?[0-9]+", "x": "[0-9a-f]+", "X": "[0-9A-F]+"}


class Number(NamedTuple):
    """The value of a numeric variable. The package would forget its format."""

    value: int
    format: str

    def __str__(self) -> str:
        return format(self.value, self.format.replace("u", "d"))


@dataclass(frozen=True)
class Sum:
    """`[[#NAME+OFFSET]]`, which the package parses but cannot match."""

    variable: str
    offset: int
    format: str | None


@dataclass(frozen=True)
class Reader:
    """Turns captured digits into a Number."""

    format: str

    def __call__(self, digits: str) -> Number:
        return Number(int(digits, 16 if self.format in "xX" else 10), self.format)


def parse(text: str) -> Iterator[UOp]:
    start = 0
    while opening := _OPENING.search(text, start):
        if opening.start() > start:
            yield Literal(text[start : opening.start()])
        if opening[0] == "{{":
            end = text.find("}}", opening.end())
            if end < 0:
                raise BadInput("found start of regex string with no end '}}'")
            yield RE(posix.translated(text[opening.end() : end]))
        else:
            end = _end_of_block(text, opening.end())
            yield _block(text[opening.end() : end])
        start = end + 2
    if start < len(text):
        yield Literal(text[start:])


def _end_of_block(text: str, start: int) -> int:
    depth = 0
    for bracket in _BRACKET.finditer(text, start):
        if not depth and text.startswith("]]", bracket.start()):
            return bracket.start()
        depth += (bracket[0] == "[") - (bracket[0] == "]")
        if depth < 0:
            break
    raise BadInput("invalid substitution block, no ]] found")


def _block(text: str) -> UOp:
    if string := _STRING.fullmatch(text):
        name, regex = string.groups()
        if regex is None:
            return Subst(name)
        return Capture(name, regex and posix.translated(regex), str)
    if old := _OLD_LINE.fullmatch(text):
        return Sum(LINE, int(old[1] or 0), None)
    number = _NUMBER.fullmatch(text)
    if not number:
        if _EXPRESSION.fullmatch(text):
            raise Unsupported(f"[[{text}]] needs LLVM's FileCheck; choose one with --filecheck")
        raise BadInput(f"[[{text}]] is malformed")
    style = number["format"] or "u"
    offset = int(number["sign"] + number["offset"]) if number["sign"] else 0
    if number["used"]:
        return Sum(number["used"], offset, number["format"])
    if number["defined"]:
        return Capture(number["defined"], _DIGITS[style], Reader(style))
    return RE(_DIGITS[style])
