"""Tell what a file is by its first bytes, since names such as `libk.so.12` or `a.out` do not."""

from __future__ import annotations

import enum

from ptxprobe.tools.cuobjdump.dump import is_dump

START_SIZE = 256
FATBIN_MAGIC = b"\x50\xed\x55\xba"

_ELF = b"\x7fELF"
_MACHINE, _CUDA_MACHINE = slice(18, 20), (190).to_bytes(2, "little")
# ELF, a static library, a fatbin, and a program, an object and a large object of Windows.
_BINARY_MAGICS = (_ELF, b"!<arch>\n", FATBIN_MAGIC, b"MZ", b"\x64\x86", b"\0\0\xff\xff")


class FileKind(enum.Enum):
    TEXT = "PTX, or what ptxas will refuse"
    DUMP = "the output of cuobjdump -ptx"
    BINARY = "a fatbin, object, library or program"
    CUBIN = "machine code alone"
    ZIP = "a wheel"


def kind_of(start: bytes) -> FileKind:
    """`start` is the first START_SIZE bytes."""
    if start.startswith(_BINARY_MAGICS):
        is_cubin = start.startswith(_ELF) and start[_MACHINE] == _CUDA_MACHINE
        return FileKind.CUBIN if is_cubin else FileKind.BINARY
    if start.startswith(b"PK\x03\x04"):
        return FileKind.ZIP
    return FileKind.DUMP if is_dump(start) else FileKind.TEXT
