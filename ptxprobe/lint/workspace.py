"""What the files that a test reads and writes hold, as its RUN lines go by."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from ptxprobe.errors import BadInput
from ptxprobe.lint import mlir
from ptxprobe.lint.branches import GuardPath
from ptxprobe.lint.compilers import address_size
from ptxprobe.lint.demand import KnownHeader
from ptxprobe.lint.effects import Made, Stream
from ptxprobe.lint.source import decoded
from ptxprobe.ptx.header import parse_header

Neighbours = Callable[[str], bytes | None]
"""Reads a file by its path from the test's folder."""

_MOST_WRITERS = 64
_TRIPLE = re.compile(rb'target\s+triple\s*=\s*"([\w.-]*)')
_PART = re.compile(rb"^(?:.|//)--- +(\S+).*\n?", re.MULTILINE)


class Content(NamedTuple):
    """One thing that a file may hold."""

    header: KnownHeader
    writer: GuardPath = ()
    """The guards of the commands that made it."""
    provided: tuple[tuple[GuardPath, bool], ...] = ()
    """Which of the file's writers must have run, and which must not."""


class Workspace:
    """The files of one test, by name."""

    def __init__(self, test: bytes, neighbours: Neighbours) -> None:
        self._texts = {"%s": test}
        self._neighbours = neighbours
        self._written: dict[str, list[Content]] = {}

    def write(self, name: str, stream: Stream, writer: GuardPath) -> None:
        """Note that the file `name` holds `stream` wherever the guards of `writer` hold."""
        new = [each._replace(writer=each.writer + writer) for each in self.read(stream)]
        # Until a second writer comes, a reader fails anyway where the first did not run.
        if writer and (old := self._written.get(name)):
            new = [
                each._replace(provided=(*each.provided, (writer, has_run)))
                for has_run, contents in ((True, new), (False, old))
                for each in contents
            ]
        self._written[name] = new if _is_few(new) else [Content(KnownHeader())]

    def split(self, name: str, folder: str) -> None:
        """Note the parts of the file `name` as `split-file` writes them into `folder`."""
        _, *parts = _PART.split(self._text(name) or b"")
        for part, text in zip(parts[::2], parts[1::2], strict=True):
            self._texts[f"{folder.rstrip('/')}/{part.decode(errors='replace')}"] = text

    def read(self, stream: Stream) -> list[Content]:
        """All that `stream` may hold. That is nothing for MLIR with no NVVM target."""
        if not isinstance(stream, Made):
            if stream not in self._written:
                self._written[stream] = list(map(Content, _headers_in(self._text(stream) or b"")))
            return self._written[stream]
        if stream.triple_from is not None:
            return [
                each._replace(header=header._replace(address_size=each.header.address_size))
                for each in self.read(stream.triple_from)
                for header in stream.headers
            ]
        inherited = [] if stream.targets_from is None else self.read(stream.targets_from)
        targets = [each for each in inherited if each.header != KnownHeader() or not stream.headers]
        return targets + list(map(Content, stream.headers))

    def _text(self, name: str) -> bytes | None:
        return self._neighbours(name[3:]) if name.startswith("%S/") else self._texts.get(name)


def triples_in(text: bytes) -> Iterator[str]:
    """The `target triple` of each IR module in `text`."""
    for found in _TRIPLE.finditer(text):
        line_start = text.rfind(b"\n", 0, found.start()) + 1
        if not text[line_start : found.start()].decode("utf-8-sig", "replace").strip():
            yield found[1].decode()


def _headers_in(text: bytes) -> list[KnownHeader]:
    """The header of PTX, the targets of MLIR, or the address size that IR implies by its triple."""
    for triple in triples_in(text):
        return [KnownHeader(address_size=address_size(triple))]
    try:
        return [KnownHeader.of(parse_header(text))]
    except BadInput:
        if b"gpu.module" not in text and b"gpu.launch" not in text:
            return [KnownHeader()]
        return list(dict.fromkeys(each.header for each in mlir.targets_in(decoded(text))))


def _is_few(contents: list[Content]) -> bool:
    """Whether following `contents` keeps lint's time linear in the length of the test."""
    return sum(1 + len(each.writer) + len(each.provided) for each in contents) <= _MOST_WRITERS
