"""Find the modules in what the user names: PTX files, folders, binaries, wheels and dumps."""

from __future__ import annotations

import contextlib
import os
import re
import sys
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ptxprobe.errors import BadInput
from ptxprobe.inputs import MODULE_LIMIT, files_in, read_file, read_stream
from ptxprobe.verify.request import STDIN, Source
from ptxprobe.verify.sources import triton
from ptxprobe.verify.sources.kinds import START_SIZE, FileKind, kind_of

if TYPE_CHECKING:
    from ptxprobe.verify.sources.containers import Unpacker

_COMPILE_FIRST = {
    (".cu", ".cuh"): "`nvcc -ptx -arch=sm_80 FILE`, or give the object or library that it is in",
    (".ll", ".bc"): "`llc -mtriple=nvptx64 -mcpu=sm_80 < FILE | ptxprobe verify -`",
}
# XLA dumps an empty file for a computation that needs no kernel.
_XLA_MODULE = re.compile(r"module_\d+\..*\.ptx")


class FoundModules(NamedTuple):
    sources: list[Source]
    left_out: list[str]
    """A line for each file that was passed over, though it may look as if it had PTX."""


def find_sources(paths: Sequence[str], scratch: str, cuobjdump: str | None = None) -> FoundModules:
    """The modules in `paths`, each once. Those inside other files are written to `scratch`.

    Raises BadInput for a path that yields none.
    """
    finder = _Finder(scratch, cuobjdump)
    for path in dict.fromkeys(paths):
        finder.add(path)
    return FoundModules(finder.sources, finder.left_out)


class _Finder:
    def __init__(self, scratch: str, cuobjdump: str | None) -> None:
        self.sources: list[Source] = []
        self.left_out: list[str] = []
        self._scratch, self._cuobjdump = scratch, cuobjdump
        self._unpacker: Unpacker | None = None
        self._real_folders: dict[str, str] = {}
        self._seen: dict[tuple[str, str], list[Source]] = {}

    def add(self, path: str) -> None:
        reasons = len(self.left_out)
        if path == "-":
            found = self._in_stream(STDIN, read_stream(sys.stdin.buffer, STDIN, MODULE_LIMIT))
            self.sources += found
        else:
            found = [each for file in _files_to_read(path) for each in self._once(file)]
        if not found:
            name = STDIN if path == "-" else path
            raise BadInput("\n".join(self.left_out[reasons:][:5]) or _no_device_code(name))

    def _once(self, file: str) -> list[Source]:
        folder, name = os.path.split(file)
        if folder not in self._real_folders:
            self._real_folders[folder] = os.path.realpath(folder)
        key = (self._real_folders[folder], name)
        if key not in self._seen:
            self._seen[key] = self._in_file(file)
            self.sources += self._seen[key]
        return self._seen[key]

    def _in_file(self, file: str) -> list[Source]:
        if not os.path.isfile(file):  # A pipe can be read only once, so ptxas cannot have its name.
            return self._in_stream(file, read_file(file, MODULE_LIMIT))
        start, size = _start_and_size(file)
        kind = kind_of(start)
        if kind is not FileKind.TEXT:
            found = self._unpacked(kind, file, file)
            if found or kind is FileKind.DUMP or not file.lower().endswith(".ptx"):
                return found
        for suffixes, advice in _COMPILE_FIRST.items():
            if file.lower().endswith(suffixes):
                raise BadInput(f"{file} is not PTX; compile it first, as in {advice}")
        if not size and _XLA_MODULE.fullmatch(os.path.basename(file)):
            self.left_out.append(f"{file} is empty, as XLA leaves it when there is no kernel")
            return []
        return [triton.with_metadata(Source(file, file, size=size))]

    def _in_stream(self, name: str, content: bytes) -> list[Source]:
        if (kind := kind_of(content[:START_SIZE])) is FileKind.TEXT:
            return [Source(name, content=content, size=len(content))]
        return self._unpacked(kind, self._the_unpacker().write(content), name)

    def _unpacked(self, kind: FileKind, file: str, name: str) -> list[Source]:
        return self._the_unpacker().sources_in(kind, file, name)

    def _the_unpacker(self) -> Unpacker:
        from ptxprobe.verify.sources.containers import Unpacker  # Most runs have only plain files.

        self._unpacker = self._unpacker or Unpacker(self._scratch, self._cuobjdump, self.left_out)
        return self._unpacker


def _files_to_read(path: str) -> Iterable[str]:
    """A folder's `.ptx` files or, if it has none, its binaries and wheels."""
    try:
        return files_in([path], [".ptx"])
    except BadInput:
        with contextlib.suppress(BadInput):
            if binaries := [file for file in files_in([path], [""]) if _is_container(file)]:
                return binaries
        raise


def _is_container(file: str) -> bool:
    return os.path.isfile(file) and kind_of(_start_and_size(file)[0]) is not FileKind.TEXT


def _start_and_size(file: str) -> tuple[bytes, int]:
    try:
        with open(file, "rb", buffering=0) as stream:
            return stream.read(START_SIZE), os.fstat(stream.fileno()).st_size
    except OSError as error:
        raise BadInput(f"cannot read {file}: {error.strerror}") from None


def _no_device_code(name: str) -> str:
    return (
        f"{name} holds no PTX and no CUDA machine code; give the library that has the kernels, "
        "or the cache of a compiler that makes them at run time, such as ~/.triton/cache"
    )
