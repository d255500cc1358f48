"""The `tcgen05` instructions that one thread queues: products, copies, shifts and commits.

With `.cta_group::2` each does the same for both blocks of a pair, at the same addresses in each.
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from ptxprobe.launch.interpreter import access
from ptxprobe.launch.interpreter.actions import Action, Run
from ptxprobe.launch.interpreter.datatypes import WARP, Array, dtype_of, flags_of, run_starts
from ptxprobe.launch.interpreter.decoding import Op, instruction
from ptxprobe.launch.interpreter.flights import Groups
from ptxprobe.launch.interpreter.instructions.clusters import in_block, reached
from ptxprobe.launch.interpreter.mbarriers import Mbarriers
from ptxprobe.launch.interpreter.memory import RANK_SHIFT
from ptxprobe.launch.interpreter.tensor.descriptors import CHUNK, Descriptor
from ptxprobe.launch.interpreter.tensor.fragments import fragment
from ptxprobe.launch.interpreter.tensor.instruction_descriptors import (
    KINDS,
    Factor,
    InstructionDescriptor,
)
from ptxprobe.launch.interpreter.tensor.ldmatrix import take_packed_bits
from ptxprobe.launch.interpreter.tensor.packing import Packing, spread_sixteens, unpack
from ptxprobe.launch.interpreter.tensor.products import Product, scaled, take_scale_count
from ptxprobe.launch.interpreter.tensor.tcgen05 import take_block_count
from ptxprobe.launch.interpreter.tensor.tensor_memory import ROWS, Area, TensorMemory
from ptxprobe.launch.interpreter.threads import Reader, Threads
from ptxprobe.launch.interpreter.wave import Wave
from ptxprobe.ptx.syntax import Address, Vector

_QUEUE = "tcgen05.mma"
_ROW = np.arange(ROWS)[:, None]
# By shape and multicast: the bytes in a row, the rows of tensor memory, and the source's for each.
_COPIES = {
    ("128x256b", ""): (32, _ROW, _ROW),
    ("128x128b", ""): (16, _ROW, _ROW),
    ("64x128b", "warpx2::02_13"): (16, _ROW, _ROW % 64),
    ("64x128b", "warpx2::01_23"): (16, _ROW, _ROW // 64 * 32 + _ROW % 32),
    ("32x128b", "warpx4"): (16, _ROW, _ROW % 32),
    ("4x256b", ""): (32, _ROW[::WARP], _ROW[:4]),
}


class _Job:
    """One thread's instruction, and the memory of the blocks that it works on."""

    def __init__(self, thread: Threads, blocks: int) -> None:
        wave = thread.wave
        self.thread, self.lane = thread, int(thread.lanes[0])
        cause = "works on a pair of blocks, and its own has no peer"
        thread.forbid(wave.rank(thread.lanes) | blocks - 1 >= wave.blocks_per_cluster, cause)
        own, rank = self.lane // wave.block_width, int(wave.rank(thread.lanes)[0])
        self._ranks = rank - rank % blocks + np.arange(blocks)
        self._blocks, self._lanes = own - rank + self._ranks, thread.lanes.repeat(blocks)
        self._flight = wave.part(Groups, _QUEUE).begin(thread)
        self._memory = wave.part(TensorMemory)

    def number(self, read: Reader) -> int:
        return int(read(self.thread)[0])

    def shared(self, chunks: Array) -> Array:
        """The bytes of a matrix in each block's shared memory."""
        addresses = np.add.outer(self._ranks << RANK_SHIFT, chunks).ravel()
        lanes = self.thread.lanes.repeat(len(addresses))
        data = access.load(
            self.thread,
            "shared::cluster",
            addresses,
            np.uint8,
            CHUNK,
            by=lanes,
            flight=self._flight,
        )
        return data.reshape(len(self._ranks), len(chunks), -1)

    def area(self, read_address: Reader, rows: Array, columns: Array) -> Area:
        addresses = np.full(len(self._blocks), self.number(read_address) & 0xFFFFFFFF)
        return Area.at(self._lanes, self._blocks, addresses, rows, columns)

    def read(self, area: Area) -> Array:
        return self._memory.read(self.thread, area, self._flight, is_queued=True)

    def write(self, area: Area, values: Array) -> None:
        self._memory.write(area, values, self._flight, is_queued=True)


def _for_each_thread(blocks: int, run: Callable[[_Job], None]) -> Run:
    def run_all(threads: Threads) -> None:
        for _, thread in threads.split(threads.lanes):
            run(_Job(thread, blocks))

    return run_all


@instruction("tcgen05.mma")
def _multiply(op: Op) -> Action:
    blocks, kind = take_block_count(op), op.require(*KINDS)
    op.take(lambda modifier: modifier.startswith("collector::a::"))  # Only a leave to cache A.
    read_d, read_b, read_form = op.address(0, ""), op.source(2, "b64"), op.source(3, "b32")
    is_a_shared = not isinstance(op.operand(1), Address)
    read_a = op.source(1, "b64") if is_a_shared else op.address(1, "")
    at, scale_count, read_disabled = 4, 0, None
    if kind.startswith("kind::mx"):
        scale_count = take_scale_count(op, kind)
        read_a_scales, read_b_scales, at = op.address(4, ""), op.address(5, ""), 6
    elif isinstance(op.operand(4), Vector):
        read_disabled, at = fragment(op, 4, ROWS * blocks), 5
    read_adds = op.source(at, "pred")
    addend_scale = 0.5 ** op.constant(at + 1) if op.count > at + 1 else 1
    is_dense = kind.startswith("kind::mxf4")

    def from_shared(job: _Job, read: Reader, factor: Factor, height: int, k: int) -> Array:
        packing = Packing.DENSE if is_dense else Packing.SIXTEENS
        bits, descriptor = packing.bits_of(factor.element), Descriptor.of_tcgen05(job.number(read))
        data = job.shared(descriptor.chunks(height, k, bits, factor.is_transposed))
        matrices = unpack(data, factor.element, packing)
        return matrices.swapaxes(1, 2) if factor.is_transposed else matrices

    def scales(job: _Job, read: Reader, factor: Factor, height: int, element: str) -> Array:
        """They stand 32 to a column, and again in each warp's rows."""
        job.thread.forbid(np.array([factor.first_scale % scale_count]), "selects no whole scales")
        row = np.arange(height)[:, None]
        cells = job.read(job.area(read, row % WARP, row // WARP))
        return unpack(cells, element)[..., factor.first_scale :][..., :scale_count]

    def run(job: _Job) -> None:
        form = InstructionDescriptor.of(job.number(read_form), kind, blocks, job.lane)
        height = form.m // blocks
        rows, columns = _cells_of_d(height, form.n, blocks)
        if is_a_shared:
            a = from_shared(job, read_a, form.a, height, form.k)
        else:
            cells = job.read(job.area(read_a, rows[:, :1], np.arange(8)))
            a = unpack(cells, form.a.element, Packing.DENSE if is_dense else Packing.BYTES)
        b = from_shared(job, read_b, form.b, form.n // blocks, form.k).reshape(1, form.n, form.k)
        if scale_count:
            a = scaled(a, scales(job, read_a_scales, form.a, height, form.scale_type))
            b = scaled(b, scales(job, read_b_scales, form.b, form.n, form.scale_type))
        area = job.area(read_d, rows, columns)
        c = np.zeros(area.rows.shape)
        if job.number(read_adds):
            c = unpack(job.read(area).astype(dtype_of(form.result)), form.result) * addend_scale
        a = a * (form.a.sign * form.b.sign)
        d = Product(form.result, form.saturates).of(job.thread, a, b, c)
        if read_disabled:
            is_disabled = flags_of(read_disabled(job.thread)).reshape(blocks, ROWS)
            is_kept = ~is_disabled[np.arange(blocks)[:, None, None], area.rows % ROWS]
            area, d = area.where(is_kept), d[is_kept]
        job.write(area, d)

    return _for_each_thread(blocks, run)


def _cells_of_d(height: int, width: int, blocks: int) -> tuple[Array, Array]:
    """The row and column of tensor memory for each element of one block's part of D."""
    row, column = np.arange(height)[:, None], np.arange(width)[None]
    if height == ROWS:
        return row, column
    if blocks == 1:  # Each warp has 16 rows.
        return row // 16 * WARP + row % 16, column
    half, column = np.divmod(column, width // 2)  # The right half lies below the left.
    return row + height * half, column


@instruction("tcgen05.cp")
def _copy(op: Op) -> Action:
    blocks = take_block_count(op)
    shape = op.require(*(name for name, _ in _COPIES))
    multicast = op.take(lambda modifier: modifier.startswith("warpx"))
    if (shape, multicast) not in _COPIES:
        raise op.unknown()
    width, rows, sources = _COPIES[shape, multicast]
    packed_bits = take_packed_bits(op)
    read_target, read_source = op.address(0, ""), op.source(1, "b64")

    def run(job: _Job) -> None:
        descriptor = Descriptor.of_tcgen05(job.number(read_source))
        data = job.shared(descriptor.chunks(sources.max() + 1, width, 8, is_transposed=False))
        if packed_bits:  # It becomes `Packing.BYTES`.
            data = spread_sixteens(data, packed_bits) << 6 - packed_bits
        area = job.area(read_target, rows, np.arange(width // 4))
        job.write(area, data.view(np.uint32)[:, sources[:, 0]])

    return _for_each_thread(blocks, run)


@instruction("tcgen05.shift")
def _shift(op: Op) -> Action:
    """Among each warp's rows, all but the last take eight columns from the next one.

    The ISA gives no direction. This is what published measurements of a B200 show.
    """
    blocks, read_address = take_block_count(op), op.address(0, "")
    op.require("down")
    rows, columns = _ROW[_ROW[:, 0] % WARP < WARP - 1], np.arange(8)

    def read_column(thread: Threads) -> Array:
        row, column = np.divmod(read_address(thread), 1 << 16)
        thread.forbid(row % WARP != 0, "gives a lane of tensor memory that is not a multiple of 32")
        return np.asarray(column)

    def run(job: _Job) -> None:
        moved = job.read(job.area(read_column, rows + 1, columns))
        job.write(job.area(read_column, rows, columns), moved)

    return _for_each_thread(blocks, run)


@instruction("tcgen05.commit")
def _commit(op: Op) -> Action:
    take_block_count(op)
    op.require("mbarrier::arrive::one")
    op.type("b64")
    space = op.space()
    read_address = op.address(0, space)
    read_mask = op.source(1, "b16") if op.has("multicast::cluster") else None

    def run(threads: Threads) -> None:
        wave, lanes, addresses = threads.wave, threads.lanes, read_address(threads)
        if read_mask:
            masks = read_mask(threads)
            threads.forbid(masks == 0, "signals no block")
            senders, ranks = reached(threads, masks)
            lanes, addresses = lanes[senders], in_block(addresses[senders], ranks)
        mbarriers, clocks, committed = wave.part(Mbarriers), wave.clocks, wave.part(_committed)
        slots = mbarriers.find(threads, space, addresses, lanes)
        agents, warps = mbarriers.agents(slots), lanes // WARP
        wave.part(Groups, _QUEUE).signal(threads, agents[run_starts(lanes)])
        committed[warps, agents // WARP] = clocks.now
        # The mbarrier tells of all that the thread has queued, even of what an earlier commit
        # signalled elsewhere. The thread itself learns of none of it until it waits.
        known = clocks.known[warps]
        clocks.known[warps] = np.maximum(known, committed[warps])
        mbarriers.arrive(lanes, slots)
        clocks.known[warps] = known

    return run


def _committed(wave: Wave) -> Array:
    """For each warp, a clock of the work that it has committed."""
    return wave.clocks.table(wave.size // WARP)
