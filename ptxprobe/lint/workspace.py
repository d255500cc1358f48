"""What the files that a test reads and writes hold, as its RUN lines go by."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import NamedTuple

from ptxprobe.errors import BadInput
from ptxprobe.lint.branches import Path
from ptxprobe.lint.commands import Made, Stream
from ptxprobe.lint.flags import address_size
from ptxprobe.lint.needs import Module
from ptxprobe.ptx.header import parse_header

Neighbours = Callable[[str], bytes | None]
"""Reads a file by its path from the test's folder."""

_MOST_WRITERS = 16
_TRIPLE = re.compile(rb'target\s+triple\s*=\s*"([\w-]*)')
_PART = re.compile(rb"^(?:.|//)--- +(\S+).*\n?", re.MULTILINE)


class Content(NamedTuple):
    """One thing that a file may hold."""

    module: Module
    writer: Path = ()
    provided: tuple[tuple[Path, bool], ...] = ()
    """Which of the file's writers must have run, and which must not."""


class Workspace:
    def __init__(self, test: bytes, neighbours: Neighbours) -> None:
        self._texts = {"%s": test}
        self._neighbours = neighbours
        self._written: dict[str, list[Content]] = {}

    def write(self, name: str, stream: Stream, writer: Path) -> None:
        new = [each._replace(writer=each.writer + writer) for each in self.read(stream)]
        # Until a second writer comes, a reader fails anyway where the first did not run.
        if writer and (old := self._written.get(name)):
            new = [
                each._replace(provided=(*each.provided, (writer, has_run)))
                for has_run, contents in ((True, new), (False, old))
                for each in contents
            ]
        self._written[name] = new if len(new) <= _MOST_WRITERS else [Content(Module())]

    def split(self, name: str, folder: str) -> None:
        _, *parts = _PART.split(self._text(name) or b"")
        for part, text in zip(parts[::2], parts[1::2], strict=True):
            self._texts[f"{folder.rstrip('/')}/{part.decode(errors='replace')}"] = text

    def read(self, stream: Stream) -> list[Content]:
        if not isinstance(stream, Made):
            if stream not in self._written:
                self._written[stream] = [Content(_module_in(self._text(stream) or b""))]
            return self._written[stream]
        if stream.triple_from is None:
            return [Content(stream.module)]
        return [
            each._replace(module=stream.module._replace(address_size=each.module.address_size))
            for each in self.read(stream.triple_from)
        ]

    def _text(self, name: str) -> bytes | None:
        return self._neighbours(name[3:]) if name.startswith("%S/") else self._texts.get(name)


def _module_in(text: bytes) -> Module:
    """All that PTX says in its header, or the address size that IR implies by its triple."""
    for found in _TRIPLE.finditer(text):
        line_start = text.rfind(b"\n", 0, found.start()) + 1
        if not text[line_start : found.start()].decode("utf-8-sig", "replace").strip():
            return Module(address_size=address_size(found[1].decode()))
    try:
        return Module.of(parse_header(text))
    except BadInput:
        return Module()
