"""Find the launch comments in a file of any language.

A directive is a keyword and a colon, behind a comment marker or alone on its line. Only the first
`WORD:` of a comment counts, so RUN and CHECK lines can quote one.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from ptxprobe.errors import BadInput

# How each keyword's text starts. It tells a misspelt directive from prose.
_OPENINGS = {
    "BUFFER": r"\w+\s+\w+\s*\[",
    "TENSORMAP": r"\w+\s*=\s*\w+\s+dims",
    "TEXTURE": r"\w+\s*=\s*\w+\s+dims",
    "SURFACE": r"\w+\s*=\s*\w+\s+dims",
    "LAUNCH": r"[\w$%.]+\s*<<<",
    "EXPECT": r"\w+\s*(?:\[[^]]{0,99}\]\s*)?=\s*(?:[-+.0-9_@]|fill\b|iota\b|nan\b|inf\b)",
    "EXPECT-ERROR": r"CUDA_ERROR",
}
_ANY_OPENING = "|".join(dict.fromkeys(_OPENINGS.values()))
_WORD = rf"\s*([A-Za-z][\w-]{{1,30}})(?:\s*(:)|\s+(?={_ANY_OPENING}))"
_MARKED = re.compile(rf"(?://|[;#*!]){_WORD}")
_BARE = re.compile(_WORD)
_REMARK = re.compile(r"\*/|(?:^|\s)(?://|/\*|[;#])")
_CHECK_SUFFIX = re.compile(r"-(?:NEXT|SAME|NOT|DAG|LABEL|EMPTY|COUNT-[0-9]+)$")


class CommentLine(NamedTuple):
    line: int
    keyword: str
    text: str
    slip: str = ""
    """What was written, if that is not the keyword and a colon."""


def mistake(name: str, line: int, cause: object) -> BadInput:
    return BadInput(f"{name}:{line}: {cause}")


def directives(text: str, name: str) -> Iterator[CommentLine]:
    """With continued lines joined. A misspelt one is an error, since it would check nothing."""
    parts: list[CommentLine] = []
    for found in scan(text):
        if found.slip:
            raise mistake(name, found.line, f"{found.slip!r} should be '{found.keyword}:'")
        if parts and found.keyword != parts[0].keyword:
            break
        parts.append(found)
        if not found.text.endswith("\\"):
            yield parts[0]._replace(text=" ".join(part.text.rstrip("\\") for part in parts).strip())
            parts = []
    if parts:
        cause = f"the line ends in \\, but no {parts[0].keyword}: line continues it"
        raise mistake(name, parts[-1].line, cause)


def scan(text: str) -> Iterator[CommentLine]:
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        # With single spaces, no pattern can take quadratic time over a run of them.
        if found := _directive_in(" ".join(line.split()), number):
            yield found


def is_well_begun(directive: CommentLine) -> bool:
    return bool(re.match(_OPENINGS[directive.keyword], directive.text))


def _directive_in(line: str, number: int) -> CommentLine | None:
    bare = _BARE.match(line)
    if bare and bare[1] == "RUN":
        return None
    if bare and (found := _read(bare, number)):
        # A label in PTX or IR is followed by nothing, or by a statement.
        is_label = not found.text or found.text.endswith(";")
        if not is_label and (bare[2] or bare[1].isupper()):
            return found
    marked = _MARKED.search(line)
    return _read(marked, number) if marked else None


def _read(match: re.Match[str], number: int) -> CommentLine | None:
    word, colon = match[1], match[2] or ""
    text = _REMARK.split(match.string[match.end() :], maxsplit=1)[0].strip()
    if word in _OPENINGS and colon:
        return CommentLine(number, word, text)
    fitting = [keyword for keyword, opening in _OPENINGS.items() if re.match(opening, text)]
    # Prose such as "expect x = 1" has neither capitals nor a colon.
    if not fitting or not (colon or word.isupper()) or _CHECK_SUFFIX.search(word):
        return None
    import difflib

    meant = difflib.get_close_matches(word.upper(), fitting, n=1, cutoff=0.75)
    return CommentLine(number, meant[0], text, word + colon) if meant else None
