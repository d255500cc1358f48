"""Read what `cuobjdump -ptx` prints. Pure.

dump  := ("member" ARCHIVE ":" NAME ":" | image)*
image := "Fatbin" KIND "code:" RULE (KEY ["=" VALUE])* [TEXT]
"""

from __future__ import annotations

import itertools
import mmap
import re
from collections.abc import Iterator
from typing import NamedTuple

_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:member \S|Fatbin \w+ code:)")
_HEADING = re.compile(
    rb"(?:^|(?<=\xef\xbb\xbf))(?:member .*:(?P<member>[^:\n]+):[ \t\r]*$"
    rb"|Fatbin (?P<kind>\w+) code:\s+=+[ \t\r]*\n(?P<fields>(?:[a-z].*\n)*))",
    re.MULTILINE,
)
_FIELD = re.compile(r"^(\w+) = (.*?)\s*$", re.MULTILINE)


class Image(NamedTuple):
    """One translation unit, compiled for one SM."""

    kind: str
    """`ptx`, or `elf` for machine code."""
    arch: str
    origin: str
    """The member of the archive, else the source file; empty if neither was recorded."""
    options: tuple[str, ...]
    """What the build passed to ptxas."""
    text: slice
    """Where the PTX is in the dump."""


def is_dump(start: bytes) -> bool:
    """Whether a file that starts with these bytes is the output of cuobjdump."""
    return bool(_START.match(start))


def images_in(dump: bytes | mmap.mmap) -> Iterator[Image]:
    member = ""
    for heading, following in itertools.pairwise([*_HEADING.finditer(dump), None]):
        assert heading
        if heading["member"]:
            member = heading["member"].decode(errors="replace")
            continue
        fields = dict(_FIELD.findall(heading["fields"].decode(errors="replace")))
        # The folders of a source file differ from one build machine to the next.
        origin = re.split(r"[/\\]", member or fields.get("identifier", ""))[-1]
        options = tuple(fields.get("ptxasOptions", "").split())
        text = slice(heading.end(), following.start() if following else len(dump))
        yield Image(heading["kind"].decode(), fields.get("arch", ""), origin, options, text)
