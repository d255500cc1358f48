"""How a matrix's elements are packed into bytes. Each is exact as a double, and is held as one."""

from __future__ import annotations

import enum

import numpy as np

from ptxprobe.launch.interpreter.datatypes import Array, dtype_of
from ptxprobe.launch.interpreter.formats import FORMATS

ELEMENT_BITS = {
    "f64": 64,
    **dict.fromkeys(("f32", "tf32", "s32"), 32),
    **dict.fromkeys(("f16", "bf16"), 16),
    **dict.fromkeys(("e4m3", "e5m2", "ue4m3", "ue8m0", "s8", "u8"), 8),
    **dict.fromkeys(("e3m2", "e2m3"), 6),
    **dict.fromkeys(("e2m1", "s4", "u4"), 4),
    "b1": 1,
}
ACCUMULATORS = ("f16", "f32", "f64", "s32")


class Packing(enum.Enum):
    """Where elements of less than a byte lie. Larger ones are always dense."""

    DENSE = enum.auto()
    BYTES = enum.auto()
    """One in each byte: six bits at the bottom, four in the middle."""
    SIXTEENS = enum.auto()
    """Sixteen at the start of every 16 bytes, and then padding."""

    def bits_of(self, element: str) -> int:
        """The room that an element takes."""
        return max(ELEMENT_BITS[element], 1 if self is Packing.DENSE else 8)


def octets(values: Array) -> Array:
    """The last axis as bytes."""
    return np.ascontiguousarray(values).view(np.uint8)


def bit_fields(data: Array, bits: int) -> Array:
    """The last axis cut into numbers of less than a byte, lowest first."""
    flags = np.unpackbits(octets(data), axis=-1, bitorder="little")
    return np.packbits(flags.reshape(*data.shape[:-1], -1, bits), axis=-1, bitorder="little")[
        ..., 0
    ]


def spread_sixteens(data: Array, bits: int) -> Array:
    """Bytes in `Packing.SIXTEENS`, with each element moved to the low bits of a byte."""
    groups = data.reshape(*data.shape[:-1], -1, 16)
    return bit_fields(groups[..., : 2 * bits], bits).reshape(data.shape)


def unpack(data: Array, element: str, packing: Packing = Packing.DENSE) -> Array:
    """The elements that the last axis holds, as doubles."""
    bits, data = ELEMENT_BITS[element], octets(data)
    if bits >= 8:
        codes = data.view(dtype_of(element))
    elif packing is Packing.BYTES:
        codes = data >> 2 if bits == 4 else data
    else:
        codes = (bit_fields if packing is Packing.DENSE else spread_sixteens)(data, bits)
    if element == "ue4m3":
        return FORMATS["e4m3"].decode(codes & 0x7F)
    if element in FORMATS:
        return FORMATS[element].decode(codes)
    return (codes ^ 8) - 8.0 if element == "s4" else codes.astype(np.float64)
