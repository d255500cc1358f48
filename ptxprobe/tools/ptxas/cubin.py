"""Read a cubin, which is a little-endian ELF file. Pure."""

from __future__ import annotations

import math
import struct
from collections.abc import Mapping

from ptxprobe.errors import BrokenTool

ELF_MAGIC = b"\x7fELF"

Sections = Mapping[str, memoryview]

_CODE, _ATTRIBUTES, _PARAMETERS = ".text.", ".nv.info.", ".nv.constant0."
# By the ELF class, 32-bit or 64-bit. From the file's header: where the table of sections is, the
# size of a row, their number, and which holds the names. From a row: name, offset, size and link.
_LAYOUTS = {
    1: (struct.Struct("<32xI10xHHH"), struct.Struct("<I12xIII")),
    2: (struct.Struct("<40xQ10xHHH"), struct.Struct("<I20xQQI")),
}
_ESCAPED_INDEX = 0xFFFF
_ATTRIBUTE = struct.Struct("<BBH")
_HAS_PAYLOAD, _MAXNTID, _REQNTID = 4, 0x05, 0x10


def sections_of(cubin: bytes) -> Sections:
    """Each section's content by its name. Raises BrokenTool for what is not a whole cubin."""
    try:
        if not cubin.startswith(ELF_MAGIC):
            raise ValueError("it is not an ELF file")
        header, row = _LAYOUTS[cubin[4]]
        table, row_size, count, names_at = header.unpack_from(cubin)
        # With 65,280 sections or more, the two numbers move to the first row.
        _, _, large_count, large_names_at = row.unpack_from(cubin, table)
        rows = [row.unpack_from(cubin, table + at * row_size) for at in range(count or large_count)]
        names = rows[large_names_at if names_at == _ESCAPED_INDEX else names_at][1]
        whole = memoryview(cubin)
        return {
            cubin[names + name : cubin.index(0, names + name)].decode(): whole[at : at + size]
            for name, at, size, _ in rows
        }
    except (LookupError, ValueError, OverflowError, struct.error) as error:
        raise BrokenTool(f"ptxas wrote a cubin that cannot be read: {error}") from None


def machine_code(cubin: bytes) -> dict[str, bytes]:
    """The content of each `.text.NAME` section, by NAME: the kernels, and separate functions."""
    return {name: bytes(code) for name, code in code_sections(sections_of(cubin)).items()}


def code_sections(sections: Sections) -> Sections:
    return _starting_with(_CODE, sections)


def kernel_names(sections: Sections) -> set[str]:
    """The entry functions, which alone have a bank of parameters."""
    return set(_starting_with(_PARAMETERS, sections))


def block_size(sections: Sections, kernel: str) -> int | None:
    """The threads in a block, by the kernel's `.reqntid` or `.maxntid`."""
    attributes, at = sections.get(_ATTRIBUTES + kernel, b""), 0
    while at + _ATTRIBUTE.size <= len(attributes):
        form, attribute, size = _ATTRIBUTE.unpack_from(attributes, at)
        at += _ATTRIBUTE.size
        if form == _HAS_PAYLOAD:
            if attribute in (_MAXNTID, _REQNTID):
                return int(math.prod(struct.unpack_from("<3I", attributes, at)))
            at += size
    return None


def _starting_with(prefix: str, sections: Sections) -> Sections:
    return {name[len(prefix) :]: data for name, data in sections.items() if name.startswith(prefix)}
