"""`wgmma`: four warps multiply matrices from shared memory into their registers, asynchronously.

Warp w has rows 16w to 16w + 15 of A and D, in the layouts of `mma`.
"""

from __future__ import annotations

import functools

import numpy as np

from ptxprobe.launch.interpreter import access
from ptxprobe.launch.interpreter.actions import Action, together
from ptxprobe.launch.interpreter.datatypes import WARP, Array
from ptxprobe.launch.interpreter.decoding import Op, instruction
from ptxprobe.launch.interpreter.flights import Flight, Groups
from ptxprobe.launch.interpreter.memory import RANK_SHIFT
from ptxprobe.launch.interpreter.tensor import fragments
from ptxprobe.launch.interpreter.tensor.descriptors import CHUNK, Descriptor
from ptxprobe.launch.interpreter.tensor.fragments import fragment, uniform
from ptxprobe.launch.interpreter.tensor.mma import multiplicand_reader
from ptxprobe.launch.interpreter.tensor.packing import ELEMENT_BITS, unpack
from ptxprobe.launch.interpreter.tensor.products import Product, take_shape
from ptxprobe.launch.interpreter.tensor.sparsity import kept_columns
from ptxprobe.launch.interpreter.threads import Threads
from ptxprobe.launch.interpreter.wave import Wave

WARPGROUP = 128
_HEIGHT, _WARPS = 64, 4


@instruction("wgmma.mma_async")
def _multiply(op: Op) -> Action:
    op.ignore("sync", "aligned")
    m, n, k = take_shape(op)
    if m != _HEIGHT:
        raise op.unknown()
    result, a_type, b_type = op.type("f16", "f32", "s32"), *(op.type(*ELEMENT_BITS) for _ in "ab")
    is_sparse, is_a_in_registers = op.has("sp"), len(op.operands.items(op.operand(1))) > 1
    given, bits = k // 2 if is_sparse else k, ELEMENT_BITS[a_type]
    read_kept = kept_columns(op, 3, bits, 4, is_ordered=False) if is_sparse else None
    at = 5 if is_sparse else 3
    read_adds = op.source(at, "pred")
    sign = 1 if result == "s32" else op.constant(at + 1) * op.constant(at + 2)
    is_a_transposed = bits == 16 and not is_a_in_registers and bool(op.constant(at + 3))
    is_b_transposed = bits == 16 and bool(op.constant(at + 4 - is_a_in_registers))
    if is_a_in_registers:
        read_a = multiplicand_reader(op, 1, (16, given), a_type)
    else:
        a_in_memory = _SharedMatrix(op, 1, (m, given), a_type, is_a_transposed)
    b_in_memory = _SharedMatrix(op, 2, (n, k), b_type, is_b_transposed)
    layout, product = fragments.accumulator(16, n), Product.take(op, a_type, result)
    fragment(op, 0, layout.items * ELEMENT_BITS[result])
    accumulators = op.registers(0)

    def run(threads: Threads) -> None:
        wave, registers = threads.wave, threads.frame.registers
        threads.forbid(~wave.part(_fenced)[threads.at], "multiplies with no wgmma.fence before")
        flight = wave.part(Groups, "wgmma").begin(threads)
        a = read_a(threads) if is_a_in_registers else a_in_memory.read(threads, flight)
        a, b = a.reshape(-1, m, given), b_in_memory.read(threads, flight)
        # Not through `Threads.get`: another wgmma may still hold them, which is allowed.
        held = np.stack([registers[each][threads.at] for each in accumulators], axis=1)
        c = layout.collect(np.where(read_adds(threads)[:, None], unpack(held, result), 0))
        kept = read_kept(threads).reshape(a.shape) if read_kept else None
        d = product.of(threads, sign * a, b, c.reshape(-1, m, n), kept)
        flight.hold(threads, accumulators, layout.deal(d.reshape(c.shape)).view(np.uint32))

    return together(run, WARPGROUP)


class _SharedMatrix:
    """An operand that is a descriptor."""

    def __init__(
        self, op: Op, at: int, shape: tuple[int, int], element: str, is_transposed: bool
    ) -> None:
        self._read_word = op.source(at, "b64")
        self._element, self._is_transposed = element, is_transposed
        self._chunks = functools.lru_cache(16)(
            lambda word: Descriptor.of_wgmma(word).chunks(
                *shape, ELEMENT_BITS[element], is_transposed
            )
        )

    def read(self, threads: Threads, flight: Flight) -> Array:
        """Each warpgroup's matrix, with K along its rows."""
        words = uniform(threads, self._read_word(threads), "a descriptor", WARPGROUP)
        chunks = np.array([self._chunks(word) for word in words.tolist()])
        groups = threads.lanes.reshape(-1, WARPGROUP)
        # The warps share the reading, so each must have waited for whoever wrote the matrix.
        lanes = groups[:, np.arange(chunks[0].size) % _WARPS * WARP].ravel()
        addresses = chunks.ravel() + (threads.wave.rank(lanes) << RANK_SHIFT)
        data = access.load(threads, "shared", addresses, np.uint8, CHUNK, by=lanes, flight=flight)
        matrices = unpack(data.reshape(*chunks.shape[:2], -1), self._element)
        return matrices.swapaxes(1, 2) if self._is_transposed else matrices


def _fenced(wave: Wave) -> Array:
    """Which lanes have passed a `wgmma.fence`."""
    return np.zeros(wave.size, bool)


@instruction("wgmma.fence.sync.aligned")
def _fence(op: Op) -> Action:
    def run(threads: Threads) -> None:
        threads.wave.part(_fenced)[threads.at] = True

    return together(run)


@instruction("wgmma.commit_group.sync.aligned")
def _commit(op: Op) -> Action:
    return together(lambda threads: threads.wave.part(Groups, "wgmma").commit(threads))


@instruction("wgmma.wait_group.sync.aligned")
def _wait(op: Op) -> Action:
    newest = op.constant(0)

    def run(threads: Threads) -> None:
        threads.wave.part(Groups, "wgmma").wait(threads, newest)
        # The product is over for all four warps, so any one of them may hand its matrices on.
        clocks, groups = threads.wave.clocks, np.arange(threads.size) // WARPGROUP
        table = clocks.table(threads.size // WARPGROUP)
        clocks.release(threads.lanes, table, groups)
        clocks.acquire(threads.lanes, table, groups)

    return together(run, WARPGROUP)
