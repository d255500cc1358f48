"""What llc does to a module that llvmlite can only be told through its text."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterable, Iterator

BITCODE_MAGICS = (b"BC\xc0\xde", b"\xde\xc0\x17\x0b")

_GAP = r"(?:\s|;[^\n\r]*+|/\*.*?\*/)*+"
_DEFINITION = re.compile(
    rf'{_GAP}(?:target{_GAP})?(triple|datalayout|source_filename){_GAP}={_GAP}"([^"]*)"', re.DOTALL
)
_TOKEN = re.compile(r';[^\n\r]*|/\*.*?\*/|"[^"]*"|[@%!][-\w$.]*|[-\w$.]+:?|[()]', re.DOTALL)
_BEFORE_ATTRIBUTES = re.compile(rf"(?:{_GAP}(?:(?:local_)?unnamed_addr|addrspace\s*\([^)]*\)))+")
_NOT_PLAIN = re.compile(rb"[\x00\x80-\xff]")
_NOT_QUOTABLE = re.compile(rb'[^ -~]|["\\]')


def as_ascii(source: bytes) -> str:
    """A module as ASCII text, with an escape for each other byte.

    Other bytes can stand only in comments and strings, where an escape means the same.
    """
    is_plain = source.isascii() and b"\0" not in source
    return (source if is_plain else _NOT_PLAIN.sub(_escaped, source)).decode()


def definitions(text: str) -> tuple[dict[str, str], int]:
    """The `target` and `source_filename` lines that open a module, and where they end."""
    found, end = {}, 0
    while definition := _DEFINITION.match(text, end):
        found[definition[1]], end = definition[2], definition.end()
    return found, end


def retargeted(text: str, name: str, triple: str, layout: str) -> str:
    """The module `text`, with its name, triple and data layout set.

    The layout decides the alignments that the parser fills in, so it has to be in the text.

    The last definition wins, and no line moves.
    """
    end = definitions(text)[1]
    quotable = _NOT_QUOTABLE.sub(_escaped, name.encode(errors="surrogateescape")).decode()
    target = f' target triple = "{triple}" target datalayout = "{layout}" '
    return f'source_filename = "{quotable}" {text[:end]}{target}{text[end:]}'


def with_attributes(text: str, attributes: Iterable[tuple[str, str]]) -> str:
    """The module `text`, with `attributes` added to each function that it defines.

    They go first among a function's attributes, since the last of the same name wins.
    """
    added = "".join(f' "{name}"="{value}" ' for name, value in attributes)
    if not added:
        return text
    ends = [0, *_ends_of_signatures(text), len(text)]
    return added.join(text[start:end] for start, end in itertools.pairwise(ends))


def _ends_of_signatures(text: str) -> Iterator[int]:
    is_defining, depth = False, None  # The parentheses count from the function's name.
    for token in _TOKEN.finditer(text):
        if token[0] == "define":
            is_defining = True
        elif is_defining and token[0].startswith("@"):
            is_defining, depth = False, 0
        elif depth is not None and token[0] in "()":
            depth += 1 if token[0] == "(" else -1
            if not depth:
                depth, before = None, _BEFORE_ATTRIBUTES.match(text, token.end())
                yield before.end() if before else token.end()


def chosen_triple(own: str, mtriple: str, march: str) -> str:
    """The triple that llc would compile for.

    `-mtriple` replaces the module's triple, and `-march` then replaces its first part.
    """
    arch, *rest = (mtriple or own).split("-")
    if mtriple and rest[:1] in (["cuda"], ["nvcl"]):
        rest.insert(0, "unknown")  # llc puts each part of -mtriple in its proper place.
    return "-".join([march or arch, *rest])


def _escaped(byte: re.Match[bytes]) -> bytes:
    return b"\\%02X" % ord(byte[0])
