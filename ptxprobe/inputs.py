"""Find and read users' files, within stated limits."""

from __future__ import annotations

import codecs
import functools
import os
from collections.abc import Collection, Iterator, Sequence
from typing import IO

from ptxprobe.errors import BadInput

MODULE_LIMIT = 512 << 20
TEST_LIMIT = 64 << 20
DOCUMENT_LIMIT = 256 << 20
FOLDER_DEPTH_LIMIT = 100


def read_file(path: str | os.PathLike[str], limit: int) -> bytes:
    """Read a whole file. Raises BadInput if that fails, or if it has more than `limit` bytes."""
    try:
        with open(path, "rb") as file:
            if (size := os.fstat(file.fileno()).st_size) > limit:
                raise _too_large(os.fspath(path), limit)
            # A pipe has no size, and a file may have grown.
            return read_stream(file, os.fspath(path), limit, start=file.read(size))
    except OSError as error:
        raise BadInput(f"cannot read {os.fspath(path)}: {error.strerror}") from None


def read_stream(stream: IO[bytes], name: str, limit: int, start: bytes = b"") -> bytes:
    """`start` and the rest of a stream. Raises BadInput if that is more than `limit` bytes."""
    # In pieces, since asking for `limit` bytes at once would reserve them all.
    pieces, size = [start], len(start)
    while piece := stream.read(1 << 16):
        pieces.append(piece)
        size += len(piece)
        if size > limit:
            raise _too_large(name, limit)
    return b"".join(pieces)


def is_utf16(content: bytes) -> bool:
    """Whether `content` is UTF-16, which PowerShell's `>` writes and none of the tools reads."""
    return content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))


def is_special(path: str) -> bool:
    """Whether `path` is a pipe or a device. A search skips those: reading might never end."""
    return not os.path.isfile(path) and not os.path.isdir(path) and os.path.exists(path)


def files_in(paths: Sequence[str], suffixes: Collection[str]) -> list[str]:
    """The files named, and those with one of `suffixes` below the folders named; each once.

    Raises BadInput for a path that yields no file.
    """
    real_folder = functools.cache(os.path.realpath)
    found: dict[tuple[str, str], str] = {}
    for path in (match for pattern in paths for match in _expanded(pattern)):
        for file in _files_at(path, tuple(suffixes)):
            folder, name = os.path.split(file)
            found.setdefault((real_folder(folder), name), file)
    return list(found.values())


def _files_at(path: str, suffixes: tuple[str, ...]) -> list[str]:
    from pathlib import PurePath  # Slow to import, and `configure` needs none of this.

    if not os.path.lexists(path):
        raise BadInput(f"{path} does not exist")
    is_folder = os.path.isdir(path)
    files = list(_walk(path, suffixes, set(), FOLDER_DEPTH_LIMIT)) if is_folder else [path]
    if not files:
        raise BadInput(f"no {' or '.join(sorted(suffixes))} files in {path}")
    # Unlike normpath, this keeps `..`, which leads elsewhere after a symbolic link.
    return [str(PurePath(file)) for file in files]


def _expanded(pattern: str) -> list[str]:
    """Expand `*` and `?` on Windows, whose shells leave that to the program."""
    if os.name != "nt" or os.path.lexists(pattern):
        return [pattern]
    import glob

    return sorted(glob.glob(pattern.replace("[", "[[]"))) or [pattern]


def _walk(folder: str, suffixes: tuple[str, ...], visited: set[str], depth: int) -> Iterator[str]:
    real = os.path.realpath(folder)
    if real in visited:  # A link back to a folder that is already covered.
        return
    if depth == 0:
        raise BadInput(f"{folder} is more than {FOLDER_DEPTH_LIMIT} folders deep")
    visited.add(real)
    for name in sorted(os.listdir(folder)):
        path = os.path.join(folder, name)
        if name.startswith("."):
            continue
        if os.path.isdir(path):
            yield from _walk(path, suffixes, visited, depth - 1)
        elif name.lower().endswith(suffixes) and not is_special(path):
            yield path


def _too_large(name: str, limit: int) -> BadInput:
    return BadInput(f"{name} is larger than the limit of {limit >> 20} MB")
