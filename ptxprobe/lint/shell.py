"""Cut a shell command into its stages, each with its place in the text.

    command := stage (("|" | "&&" | "||" | ";" | "&") stage)*
    stage   := (WORD | REDIRECT WORD)*

lit's own parser forgets where each stage stood, which an edit must know.
"""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

_DOUBLE_QUOTED = r'"(?:[^"\\]|\\.)*+"'
_TOKEN = re.compile(
    r"(?P<redirect>&>>?|[0-9]?(?:>>|>&|<&|<<|[<>]))|(?P<operator>\|[|&]?|&&?|;)"
    rf"""|(?P<word>[^\s|;&<>'"\\]++(?!['"\\]))"""
    rf"""|(?P<quoted>(?:[^\s|;&<>'"\\]++|\\.?|'[^']*+'|{_DOUBLE_QUOTED})++)|['"]"""
)
_QUOTING = re.compile(rf"\\(.)|'([^']*)'|({_DOUBLE_QUOTED})")
_ESCAPE_IN_QUOTES = re.compile(r'\\(["\\])')
_PLAIN_REDIRECTS = {"0<": "<", "1>": ">", "1>>": ">>", "&>": ">", "&>>": ">>"}


class WrittenStage(NamedTuple):
    """One program with its arguments and redirections."""

    operator: str
    """What joins it to the stage before: `|`, `&&`, `||`, `;` or `&`. Empty for the first."""
    operator_start: int
    start: int
    end: int
    words: list[str]
    redirects: dict[str, str]
    """Such as `<`, `>` or `2>` -> the file."""


@lru_cache(maxsize=4096)
def stages_in(command: str) -> list[WrittenStage] | None:
    """The stages of `command`, or None if it has an open quote or a redirection with no file.

    A stage has no words where two operators meet, or where one starts or ends the command.
    """
    stages: list[WrittenStage] = []
    operator, operator_start, start, end, pending = "", 0, -1, 0, ""
    words: list[str] = []
    redirects: dict[str, str] = {}
    for token in _TOKEN.finditer(command):
        kind, text = token.lastgroup, token[0]
        if kind is None or (pending and kind in ("operator", "redirect")):
            return None
        if kind == "operator":
            stages.append(WrittenStage(operator, operator_start, start, end, words, redirects))
            operator, operator_start, start = "|" if text == "|&" else text, token.start(), -1
            words, redirects = [], {}
            continue
        start, end = token.start() if start < 0 else start, token.end()
        if kind == "quoted":
            text = _QUOTING.sub(_unquoted, text)
        if kind == "redirect":
            pending = _PLAIN_REDIRECTS.get(text, text)
        elif pending:
            redirects[pending], pending = text, ""
        else:
            words.append(text)
    stages.append(WrittenStage(operator, operator_start, start, end, words, redirects))
    return None if pending else stages


def _unquoted(quoting: re.Match[str]) -> str:
    escaped, single, double = quoting.groups("")
    return escaped + single + _ESCAPE_IN_QUOTES.sub(r"\1", double[1:-1])
