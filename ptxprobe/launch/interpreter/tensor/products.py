"""D = A x B + C, for every instruction that multiplies matrices.

The ISA leaves open the order and precision of a float sum. Here it is made in doubles and rounded
once, so a GPU's last bits may differ unless the sum is exact. Only f64 is defined to the bit.
"""

from __future__ import annotations

import re
from typing import NamedTuple

import numpy as np

from ptxprobe.launch.interpreter import exact
from ptxprobe.launch.interpreter.datatypes import Array
from ptxprobe.launch.interpreter.decoding import Op
from ptxprobe.launch.interpreter.formats import F64, FORMATS
from ptxprobe.launch.interpreter.threads import Threads

_SHAPE = re.compile(r"m([1-9]\d{0,2})n([1-9]\d{0,2})k([1-9]\d{0,2})")
_PRODUCTS_PER_UNIT_OF_WORK = 8


def take_shape(op: Op) -> tuple[int, int, int]:
    """M, N and K."""
    if not (match := _SHAPE.fullmatch(op.take(_SHAPE.fullmatch))) or int(match[2]) % 8:
        raise op.unknown()
    return int(match[1]), int(match[2]), int(match[3])


class Product(NamedTuple):
    result: str
    saturates: bool = False
    is_xor: bool = False
    """Count the bits that differ. To count those that both have is just to multiply."""
    rounding: str = "rn"

    @classmethod
    def take(cls, op: Op, element: str, result: str) -> Product:
        """That which the modifiers ask for."""
        if element == "b1":
            op.require("popc")
            return cls(result, is_xor=op.require("xor", "and") == "xor")
        if result == "f64":
            return cls(result, rounding=op.choice("rn", "rz", "rm", "rp", default="rn"))
        return cls(result, result == "s32" and op.has("satfinite"))

    def of(
        self, threads: Threads, a: Array, b: Array, c: Array, kept: Array | None = None
    ) -> Array:
        """The bits of D, given doubles: A and C by rows and B by columns, or a stack of each.

        For a sparse A, `kept` has the column of each element that is given.
        """
        threads.wave.grid.work += c.size * a.shape[-1] // _PRODUCTS_PER_UNIT_OF_WORK
        if self.result == "f64":
            return F64.encode(self._fused(a, b, c))
        if kept is None:
            sums = a @ b.swapaxes(-1, -2)
        else:
            chosen = np.take_along_axis(b[..., None, :, :], kept[..., None, :], axis=-1)
            sums = (a[..., None, :] * chosen).sum(axis=-1)
        if self.is_xor:
            sums = a.sum(axis=-1)[..., None] + b.sum(axis=-1)[..., None, :] - 2 * sums
        total = sums + c
        if self.result != "s32":
            return FORMATS[self.result].encode(total)
        limited: Array = total.clip(-(2**31), 2**31 - 1) if self.saturates else total
        return limited.astype(np.int64).astype(np.uint32)

    def _fused(self, a: Array, b: Array, c: Array) -> Array:
        total = c.ravel()
        for k in range(a.shape[-1]):
            left, right = np.broadcast_arrays(a[..., k, None], b[..., None, :, k])
            total = exact.fused(F64, self.rounding, left.ravel(), right.ravel(), total)
        return total.reshape(c.shape)


def scaled(matrices: Array, scales: Array) -> Array:
    """Each row cut into as many parts as it has scales, and each part multiplied by its own."""
    result: Array = matrices * scales.repeat(matrices.shape[-1] // scales.shape[-1], axis=-1)
    return result


def take_scale_count(op: Op, kind: str) -> int:
    """How many scales a row has in a `.block_scale` product."""
    counts = {"scale_vec::1X": 1, "scale_vec::2X": 2, "scale_vec::4X": 4, "block16": 4}
    counts["block32"] = 1 if kind == "kind::mxf8f6f4" else 2
    op.require("block_scale")
    return counts[op.choice(*counts, default="block32")]
