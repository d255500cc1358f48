"""Which elements of a matrix each lane of a warp holds: its fragment.

Lane 4g + t belongs to group g. Matrices come in stacks, one for each warp.
"""

from __future__ import annotations

import functools

import numpy as np

from ptxprobe.launch.interpreter.datatypes import WARP, Array
from ptxprobe.launch.interpreter.decoding import Op
from ptxprobe.launch.interpreter.stops import InvalidPtx
from ptxprobe.launch.interpreter.threads import Reader, Threads

LANE = np.arange(WARP)[:, None]
GROUP, IN_GROUP = np.divmod(LANE, 4)


class Layout:
    """A row and a column for each lane, and for each item of its fragment."""

    def __init__(self, rows: Array, columns: Array) -> None:
        self.rows, self.columns = np.broadcast_arrays(rows, columns)
        self.items = self.rows.shape[1]
        self._shape = (int(rows.max()) + 1, int(columns.max()) + 1)

    def deal(self, matrices: Array) -> Array:
        """A row of items for each thread."""
        fragments: Array = matrices[:, self.rows, self.columns]
        return np.ascontiguousarray(fragments).reshape(-1, self.items)

    def collect(self, fragments: Array) -> Array:
        """The matrices, from a row of items for each thread."""
        matrices = np.empty((len(fragments) // WARP, *self._shape), fragments.dtype)
        matrices[:, self.rows, self.columns] = fragments.reshape(-1, WARP, self.items)
        return matrices


@functools.cache
def multiplicand(height: int, registers: int) -> Layout:
    """A by rows, or B by columns, in units of one register, whatever the elements' size."""
    across, down = np.divmod(np.arange(registers), height // 8)
    return Layout(GROUP + 8 * down, IN_GROUP + 4 * across)


@functools.cache
def accumulator(height: int, width: int) -> Layout:
    """C and D: a lane holds two neighbours from each 8x8 tile."""
    tile, neighbour = np.divmod(np.arange(height * width // WARP), 2)
    across, down = np.divmod(tile, height // 8)
    return Layout(GROUP + 8 * down, 8 * across + 2 * IN_GROUP + neighbour)


def quad_pairs(items: int, *, is_crosswise: bool = False, is_f32: bool = False) -> Layout:
    """The four 8-row matrices of the f16 m8n8k4, stacked. Lanes 4q.. and 4q + 16.. hold matrix q.

    A lane holds one row, or with `is_crosswise` half a column. An f32 accumulator is in patches.
    """
    item = np.arange(items)
    top = GROUP % 4 * 8 + LANE // 16 * 4
    if is_f32:
        return Layout(top + (LANE & 1) + (item & 2), (item & 5) + (LANE & 2))
    return Layout(top + item, IN_GROUP) if is_crosswise else Layout(top + IN_GROUP, item)


def fragment(op: Op, at: int, bits: int, register: str = "b32") -> Reader:
    """For an operand of `bits` bits in each thread: gives a row of registers."""
    count, rest = divmod(bits, int(register[1:]))
    if rest or not count:
        raise op.unknown()
    if len(op.operands.items(op.operand(at))) != count:
        raise InvalidPtx(f"operand {at + 1} of {op.instruction.opcode} must have {count} registers")
    return op.sources(at, register)


def uniform(threads: Threads, values: Array, what: str, width: int = WARP) -> Array:
    """The one value of each warp, or of each `width` threads, which must all give the same."""
    firsts = values[::width]
    unit = "warp" if width == WARP else "warpgroup"
    threads.forbid(values != firsts.repeat(width), f"gives {what} unlike the rest of its {unit}")
    return firsts
