"""Take the modules out of binaries, wheels and dumps, into numbered files in a scratch folder.

No name from inside a container ever becomes a path, so nothing can be written elsewhere.
"""

from __future__ import annotations

import contextlib
import hashlib
import itertools
import mmap
import os
import shutil
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator

from ptxprobe.errors import BadInput
from ptxprobe.inputs import MODULE_LIMIT
from ptxprobe.process.scratch import check_room
from ptxprobe.ptx.header import has_only_cr_line_ends
from ptxprobe.tools.cuobjdump.dump import images_in
from ptxprobe.tools.cuobjdump.run import find_cuobjdump, write_dump
from ptxprobe.verify.request import INSIDE, NUMBERED, Source, harmless_flags
from ptxprobe.verify.sources.kinds import FATBIN_MAGIC, START_SIZE, FileKind, kind_of

ARCHIVE_LIMIT = 8 << 30
"""The most that a wheel may unpack to."""

_EMBED_PTX = "build it with PTX, as nvcc's `-gencode arch=compute_80,code=compute_80` does"
# zipfile reports encryption as a RuntimeError, and an unknown compression as a subclass of it.
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)


class Unpacker:
    """Unpacks containers into `scratch`, and adds to `left_out` those that have no PTX."""

    def __init__(self, scratch: str, cuobjdump: str | None, left_out: list[str]) -> None:
        self._scratch, self._cuobjdump, self._left_out = scratch, cuobjdump, left_out
        self._paths = (os.path.join(scratch, f"unpacked-{n}.ptx") for n in itertools.count())

    def sources_in(self, kind: FileKind, file: str, name: str) -> list[Source]:
        """The modules in `file`, which the user knows as `name`."""
        match kind:
            case FileKind.ZIP:
                return self._in_wheel(file, name)
            case FileKind.BINARY:
                return self._in_binary(file, name)
            case FileKind.DUMP:
                return self._in_dump(file, name)
            case FileKind.CUBIN:
                self._left_out.append(f"{name} is a cubin, which has no PTX; give its PTX instead")
                return []
        return [Source(name, file, size=os.path.getsize(file))]

    def write(self, content: bytes) -> str:
        """Put `content` into a new file, and return its path."""
        with open(path := next(self._paths), "wb") as file:
            file.write(content)
        return path

    def _in_binary(self, file: str, name: str) -> list[Source]:
        with _mapped(file) as content:
            if content.find(FATBIN_MAGIC) < 0:
                return []
        dump = next(self._paths)
        write_dump(find_cuobjdump(self._cuobjdump, name), file, name, dump)
        sources = self._in_dump(dump, name)
        os.unlink(dump)
        return sources

    def _in_dump(self, file: str, name: str) -> list[Source]:
        sources: dict[tuple[Source, bytes], Source] = {}
        with _mapped(file) as dump:
            start, images = dump[:START_SIZE], list(images_in(dump))
            for image in (image for image in images if image.kind == "ptx"):
                inner = INSIDE.join(filter(None, (name, image.origin, image.arch)))
                _check_size(inner, image.text.stop - image.text.start)
                # Without the blank lines around it, its line numbers are those of `-xptx`.
                text = dump[image.text].strip() + b"\n"
                source = Source(inner, size=len(text), flags=harmless_flags(list(image.options)))
                # A program can hold a module twice: as relocatable code, and linked.
                if (key := (source, hashlib.sha256(text).digest())) not in sources:
                    sources[key] = source._replace(path=self.write(text))
        if has_only_cr_line_ends(start):
            raise BadInput(f"the lines of {name} end in a lone CR; save it with LF or CRLF")
        if images and not sources:
            arches = ", ".join(dict.fromkeys(image.arch for image in images))
            self._left_out.append(f"{name} has code for {arches}, but no PTX; {_EMBED_PTX}")
        return _numbered(list(sources.values()))

    def _in_wheel(self, file: str, name: str) -> list[Source]:
        try:
            with zipfile.ZipFile(file) as wheel:
                members = sorted(wheel.infolist(), key=lambda member: member.filename)
                # zipfile stops reading a member at its declared size, so the sum can be trusted.
                if sum(member.file_size for member in members) > ARCHIVE_LIMIT:
                    limit = f"{ARCHIVE_LIMIT >> 30} GB"
                    raise BadInput(f"{name} unpacks to more than the limit of {limit}")
                found = [each for one in members for each in self._in_member(wheel, one, name)]
        except _ZIP_ERRORS as error:
            raise BadInput(f"cannot unpack {name}, which is damaged: {error}") from None
        return _numbered(found)

    def _in_member(
        self, wheel: zipfile.ZipFile, member: zipfile.ZipInfo, name: str
    ) -> list[Source]:
        name = f"{name}{INSIDE}{member.filename}"
        with wheel.open(member) as packed:
            start = packed.read(START_SIZE)
            kind = kind_of(start)
            if kind is FileKind.ZIP or (
                kind is FileKind.TEXT and not name.lower().endswith(".ptx")
            ):
                return []
            if kind is FileKind.TEXT:
                _check_size(name, member.file_size)
            check_room(self._scratch, member.file_size)
            with open(path := self.write(start), "ab") as file:
                shutil.copyfileobj(packed, file)
        sources = self.sources_in(kind, path, name)
        if kind is not FileKind.TEXT:
            os.unlink(path)
        return sources


@contextlib.contextmanager
def _mapped(path: str) -> Iterator[bytes | mmap.mmap]:
    """A file's content, which can be gigabytes, without reading it into memory."""
    with open(path, "rb") as file:
        if not os.fstat(file.fileno()).st_size:
            yield b""
            return
        with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
            yield content


def _check_size(name: str, size: int) -> None:
    if size > MODULE_LIMIT:
        raise BadInput(f"{name} is larger than the limit of {MODULE_LIMIT >> 20} MB")


def _numbered(sources: list[Source]) -> list[Source]:
    """Number the modules that would share a name, as those of a stripped library do."""
    totals, so_far = Counter(source.name for source in sources), Counter[str]()
    named = []
    for source in sources:
        so_far[source.name] += 1
        number = f"{NUMBERED}{so_far[source.name]}" if totals[source.name] > 1 else ""
        named.append(source._replace(name=source.name + number))
    return named
