"""The metadata of a sparse A, which says where in each row its given elements stand.

Four bits name the two quarters of a chunk that are kept. A quarter is 16 bits for the types that
have 16 or more, and a byte for the rest.
"""

from __future__ import annotations

import numpy as np

from ptxprobe.launch.interpreter.datatypes import WARP, Array
from ptxprobe.launch.interpreter.decoding import Op
from ptxprobe.launch.interpreter.tensor.packing import bit_fields
from ptxprobe.launch.interpreter.threads import Reader, Threads


def kept_columns(op: Op, at: int, bits: int, registers: int, *, is_ordered: bool) -> Reader:
    """For the metadata and selector at operand `at`: gives the columns for each warp's 16 rows.

    An element of A takes `bits`, and a thread has `registers` of them.
    """
    read, selector = op.source(at, "b32"), op.constant(at + 1)
    givers = registers // 2 if bits >= 16 else registers
    if registers not in (2, 4) or not 0 <= selector < 4 // givers:
        raise op.unknown()

    def columns(threads: Threads) -> Array:
        words = read(threads).reshape(-1, 8, 4)[..., selector * givers :][..., :givers]
        fields = bit_fields(words, 2)
        if bits >= 16:  # Each giver has a part of row g, and then the same part of row g + 8.
            halves = fields.reshape(-1, 8, givers, 2, 8).transpose(0, 3, 1, 2, 4)
        else:  # The givers take turns at rows g and g + 8.
            halves = fields.reshape(-1, 8, givers // 2, 2, 16).transpose(0, 3, 1, 2, 4)
        quarters = halves.reshape(len(words), 16, -1).astype(np.int64)
        low, high = quarters[..., ::2], quarters[..., 1::2]
        is_wrong = low >= high if is_ordered else low == high
        if bits == 32:
            is_wrong = (low % 2 == 1) | (high != low + 1)
        cause = "belongs to a warp whose sparsity metadata has no meaning"
        threads.forbid(is_wrong.any(axis=(1, 2)).repeat(WARP), cause)
        units: Array = quarters + np.arange(quarters.shape[-1]) // 2 * 4
        if bits == 4:
            return np.stack([2 * units, 2 * units + 1], axis=-1).reshape(len(words), 16, -1)
        return units[..., ::2] // 2 if bits == 32 else units

    return columns
