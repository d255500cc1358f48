"""The lines of a test that lit reads, such as RUN and REQUIRES, found and joined by its rules.

lit's own reader forgets where in the file each character stood, which an edit must know.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from ptxprobe.errors import BadInput
from ptxprobe.lint.source import NOWHERE, Text, joined

DIRECTIVE_LIMIT = 20_000
LINE_LIMIT = 100_000
EXPANDED_LIMIT = 16 << 20

EXPRESSION_KEYWORDS = ("REQUIRES", "UNSUPPORTED", "XFAIL")
_KEYWORDS = tuple(f"{keyword}:" for keyword in ("RUN", "DEFINE", "REDEFINE", *EXPRESSION_KEYWORDS))
_DIRECTIVE = re.compile(rf"({'|'.join(_KEYWORDS)}|END\.)(.*)")
_DEFINITION = re.compile(r"\s*(%\{[_a-zA-Z][-_:0-9a-zA-Z]*\})\s*=")
_USE = re.compile(r"%\{[_a-zA-Z][-_:0-9a-zA-Z]*\}")
_NOT_UTF8 = re.compile("[\udc80-\udcff]")
_MOST_NESTED_DEFINITIONS = 100


class LitDirective(NamedTuple):
    """One RUN, DEFINE, REDEFINE, REQUIRES, UNSUPPORTED or XFAIL, with its continuations."""

    keyword: str
    line: int
    last_line: int
    text: Text
    """Continued lines are joined, and each `%%` is blanked out."""
    fault: str = ""
    """Why lit cannot read it."""


def directives_in(content: str) -> list[LitDirective]:
    """The directives of a test, in order. Raises BadInput past a limit."""
    found: list[LitDirective] = []
    # RUN, DEFINE and REDEFINE form one script; each other keyword continues by itself.
    continued: dict[str, tuple[int, list[Text]]] = {}
    for line, keyword, text in _lines(content):
        stream = keyword if keyword in EXPRESSION_KEYWORDS else "RUN"
        at, parts = continued.pop(stream, (None, []))
        if at is None or found[at].keyword != keyword:
            at, parts = len(found), []
            found.append(LitDirective(keyword, line, line, text))
        elif keyword.endswith("DEFINE") and not text.value[:1].isspace():
            parts.append(Text.at(NOWHERE, " "))
        if text.value.endswith("\\"):
            parts.append(text.cut(0, len(text.value) - 1))
            continued[stream] = at, parts
            fault = f"this {keyword} line ends in \\, and no {keyword} line follows"
            found[at] = found[at]._replace(last_line=line, fault=fault)
        elif parts:
            found[at] = LitDirective(keyword, found[at].line, line, joined([*parts, text]))
            _check_length(len(found[at].text.value))
    return [each if each.text.value.isprintable() else _if_text(each) for each in found]


class Definitions:
    """The substitutions that DEFINE and REDEFINE have made so far."""

    def __init__(self) -> None:
        self._values: dict[str, Text] = {}
        self._expanded = 0

    def add(self, directive: LitDirective) -> str:
        """Take in a DEFINE or REDEFINE, and return why lit would refuse it, if it would."""
        text = directive.text
        if not (found := _DEFINITION.match(text.value)):
            return f"{directive.keyword} takes `%{{name}} = value`"
        if directive.keyword == "DEFINE" and found[1] in self._values:
            return f"{found[1]} is already defined; use REDEFINE"
        self._values[found[1]] = text.stripped(found.end(), len(text.value))
        return ""

    def expand(self, text: Text) -> Text:
        """`text`, with these substitutions made."""
        for _ in range(_MOST_NESTED_DEFINITIONS if self._values else 0):
            uses = [use for use in _USE.finditer(text.value) if use[0] in self._values]
            if not uses:
                break
            _check_length(len(text.value) + sum(len(self._values[use[0]].value) for use in uses))
            parts, done = [], 0
            for use in uses:
                parts += [text.cut(done, use.start()), self._values[use[0]]]
                done = use.end()
            text = joined([*parts, text.cut(done, len(text.value))])
            self._expanded += len(text.value) + len(text.marks)
            if self._expanded > EXPANDED_LIMIT:
                raise BadInput(f"its DEFINEs expand past the limit of {EXPANDED_LIMIT >> 20} MB")
        return text


def _lines(content: str) -> Iterator[tuple[int, str, Text]]:
    line, done = 1, 0
    # Directives stand at the top, and `rfind` crosses the rest far faster than a pattern does.
    last = content.find("\n", max(0, *map(content.rfind, _KEYWORDS)))
    for number, found in enumerate(_DIRECTIVE.finditer(content[:last] if last > 0 else content)):
        line += content.count("\n", done, found.start())
        done = found.start()
        value = found[2].rstrip()
        if number == DIRECTIVE_LIMIT:
            raise BadInput(f"it has more than the limit of {DIRECTIVE_LIMIT:,} directives")
        if found[1] != "END.":
            _check_length(len(value))
            yield line, found[1][:-1], Text.at(found.start(2), value.replace("%%", "__"))
        elif not value:
            return


def _if_text(directive: LitDirective) -> LitDirective:
    if "\r" in directive.text.value:
        return directive._replace(fault="lit ends no line at a lone CR; save with LF or CRLF")
    if _NOT_UTF8.search(directive.text.value):
        return directive._replace(fault=f"this {directive.keyword} line is not UTF-8")
    return directive


def _check_length(length: int) -> None:
    if length > LINE_LIMIT:
        raise BadInput(f"a directive is longer than the limit of {LINE_LIMIT:,} characters")
