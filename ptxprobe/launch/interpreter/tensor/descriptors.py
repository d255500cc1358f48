"""Where a matrix lies in shared memory: swizzles, and the descriptors of `wgmma` and `tcgen05`."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ptxprobe.launch.interpreter.datatypes import Array
from ptxprobe.launch.interpreter.stops import NotModelled

CHUNK = 16
"""The bytes that every swizzle keeps together."""


def field(word: int, lowest: int, bits: int) -> int:
    return word >> lowest & (1 << bits) - 1


class Swizzle(NamedTuple):
    """Within each `span` bytes, pieces of `atom` bytes change places, differently in each 128."""

    span: int = CHUNK
    atom: int = CHUNK

    def apply(self, addresses: Array, phase: int = 0) -> Array:
        """`phase` is the line of 128 bytes at which the pattern starts."""
        moved: Array = addresses ^ ((addresses >> 7) - phase) % (self.span // self.atom) * self.atom
        return moved


# By the top three bits of a descriptor. Those of wgmma have only the even ones.
_SWIZZLES = {0: Swizzle(), 1: Swizzle(128, 32), 2: Swizzle(128), 4: Swizzle(64), 6: Swizzle(32)}


class Descriptor(NamedTuple):
    start: int
    leading_offset: int
    stride_offset: int
    phase: int
    swizzle: Swizzle

    @classmethod
    def of_wgmma(cls, word: int) -> Descriptor:
        return cls._of(word, field(word, 62, 2) * 2)

    @classmethod
    def of_tcgen05(cls, word: int) -> Descriptor:
        if field(word, 46, 3) != 1 or field(word, 52, 9) or field(word, 61, 3) not in _SWIZZLES:
            raise NotModelled(f"the matrix descriptor {word:#018x} is not modelled")
        return cls._of(word, field(word, 61, 3))

    @classmethod
    def _of(cls, word: int, swizzle: int) -> Descriptor:
        start, leading, stride = (field(word, lowest, 14) * CHUNK for lowest in (0, 16, 32))
        return cls(start, leading, stride, field(word, 49, 3), _SWIZZLES[swizzle])

    def chunks(self, height: int, depth: int, bits: int, is_transposed: bool) -> Array:
        """The address of each chunk of a matrix of `height` by K = `depth` elements of `bits`.

        It has a row for each of the matrix's, or for each k if `is_transposed`.
        """
        span, atom = self.swizzle
        lines, length = (depth, height) if is_transposed else (height, depth)
        count, rest = divmod(length * bits, 8 * CHUNK)
        if (
            rest
            or (is_transposed and bits < 8)
            or (not is_transposed and CHUNK < span < count * CHUNK)
        ):
            raise NotModelled("a matrix of this shape, with this swizzle, is not modelled")
        to_next_lines, to_next_span = self.stride_offset, self.leading_offset
        if is_transposed and span == CHUNK:
            to_next_lines, to_next_span = to_next_span, to_next_lines
        line_group, line = np.divmod(np.arange(lines)[:, None], 128 // atom)
        spans, offset = np.divmod(np.arange(count) * CHUNK, span)
        plain = line_group * to_next_lines + line * span + spans * to_next_span + offset
        return self.swizzle.apply(self.start + plain, self.phase)
