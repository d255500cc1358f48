"""The `tcgen05` instructions with which a warp allocates, loads and stores tensor memory."""

from __future__ import annotations

import dataclasses
import re
from collections.abc import Callable

import numpy as np

from ptxprobe.launch.interpreter import access
from ptxprobe.launch.interpreter.actions import Action, nothing, together
from ptxprobe.launch.interpreter.datatypes import WARP, Array
from ptxprobe.launch.interpreter.decoding import Op, instruction
from ptxprobe.launch.interpreter.flights import Groups
from ptxprobe.launch.interpreter.formats import F32
from ptxprobe.launch.interpreter.tensor.fragments import GROUP, IN_GROUP, LANE, fragment, uniform
from ptxprobe.launch.interpreter.tensor.tensor_memory import Area, TensorMemory
from ptxprobe.launch.interpreter.threads import Threads

_WIDTHS = (32, 64, 128, 256, 512)

# For each shape: a thread's registers in one repeat, and the row and column of register i.
_SHAPES: dict[str, tuple[int, Callable[[Array], tuple[Array, Array]]]] = {
    "32x32b": (1, lambda i: (LANE, i)),
    "16x32bx2": (1, lambda i: (LANE % 16, i)),
    "16x64b": (1, lambda i: (GROUP + LANE % 2 * 8, 2 * i + LANE // 2 % 2)),
    "16x128b": (2, lambda i: (GROUP + i % 2 * 8, i // 2 * 4 + IN_GROUP)),
    "16x256b": (4, lambda i: (GROUP + i // 2 % 2 * 8, i // 4 * 8 + 2 * IN_GROUP + i % 2)),
}
_REPEATS = re.compile(r"x(1|2|4|8|16|32|64|128)")


def take_block_count(op: Op) -> int:
    """1, or 2 for an instruction that works on a pair of blocks."""
    return int(op.require("cta_group::1", "cta_group::2")[-1])


@instruction("tcgen05.alloc")
def _allocate(op: Op) -> Action:
    op.ignore("sync", "aligned", "b32")
    take_block_count(op)  # A warp of each block of the pair comes here, and both get the same.
    space = op.space()
    read_address, read_width = op.address(0, space), op.source(1, "u32")

    def requests(threads: Threads) -> list[tuple[int, int]]:
        widths = read_width(threads)
        cause = "asks for a number of columns that is not a power of two from 32 to 512"
        threads.forbid(~np.isin(widths, _WIDTHS), cause)
        widths = uniform(threads, widths, "a number of columns")
        return list(zip(threads.lanes[::WARP].tolist(), widths.tolist(), strict=True))

    def run(threads: Threads) -> None:
        memory = threads.wave.part(TensorMemory)
        columns = np.array([memory.allocate(*each) for each in requests(threads)], np.uint32)
        access.store(
            threads, space, read_address(threads)[::WARP], columns, by=threads.lanes[::WARP]
        )

    whole_warps = together(run)

    def is_ready(threads: Threads) -> Array:
        are_ready, memory = whole_warps.is_ready(threads), threads.wave.part(TensorMemory)
        if warps := threads.where(are_ready):
            have_room = [memory.free_column(*each) is not None for each in requests(warps)]
            are_ready[are_ready.copy()] = np.repeat(have_room, WARP)
        return are_ready

    return dataclasses.replace(
        whole_warps, is_ready=is_ready, waits_for=lambda _: "its warp and for free tensor memory"
    )


@instruction("tcgen05.dealloc")
def _free(op: Op) -> Action:
    op.ignore("sync", "aligned", "b32")
    take_block_count(op)
    readers = op.source(0, "u32"), op.source(1, "u32")

    def run(threads: Threads) -> None:
        addresses, widths = (uniform(threads, read(threads), "an operand") for read in readers)
        for lane, address, width in zip(threads.lanes[::WARP], addresses, widths, strict=True):
            threads.wave.part(TensorMemory).free(int(lane), int(address), int(width))

    return together(run)


@instruction("tcgen05.relinquish_alloc_permit")
def _relinquish(op: Op) -> Action:
    op.ignore("sync", "aligned")
    take_block_count(op)

    def run(threads: Threads) -> None:
        wave = threads.wave
        wave.part(TensorMemory).may_allocate[threads.lanes // wave.block_width] = False

    return together(run)


@instruction("tcgen05.ld")
def _load(op: Op) -> Action:
    is_reduced, is_packed = op.has("red"), op.has("pack::16b")
    locate, _ = _take_area(op, 1 + is_reduced, is_packed)
    write = op.results(0)
    if is_reduced:
        reduce, write_reduced = _take_reduction(op), op.result(1)
    else:
        op.type("b32")

    def run(threads: Threads) -> None:
        # Its registers are not held: to use them is to wait for them.
        flight = threads.wave.part(Groups, "tcgen05.ld").begin(threads)
        cells = threads.wave.part(TensorMemory).read(threads, locate(threads), flight)
        rows = np.ascontiguousarray(cells).reshape(threads.size, -1)
        write(threads, rows.astype(np.uint16).view(np.uint32) if is_packed else rows)
        if is_reduced:
            write_reduced(threads, reduce(rows))

    return together(run)


@instruction("tcgen05.st")
def _store(op: Op) -> Action:
    is_packed = op.has("unpack::16b")
    locate, registers = _take_area(op, 0, is_packed)
    op.type("b32")
    read = fragment(op, op.count - 1, 32 * registers)

    def run(threads: Threads) -> None:
        _land(threads, "tcgen05.ld")  # CUTLASS stores over what it has loaded with no wait.
        flight, rows = threads.wave.part(Groups, "tcgen05.st").begin(threads), read(threads)
        cells = rows.view(np.uint16) if is_packed else rows
        threads.wave.part(TensorMemory).write(locate(threads), cells, flight)

    return together(run)


@instruction("tcgen05.wait::ld.sync.aligned", "tcgen05.wait::st.sync.aligned")
def _wait(op: Op) -> Action:
    kind = "tcgen05.ld" if "::ld" in op.name else "tcgen05.st"
    return together(lambda threads: _land(threads, kind))


@instruction("tcgen05.fence::before_thread_sync", "tcgen05.fence::after_thread_sync")
def _fence(op: Op) -> Action:
    """Here a barrier orders tensor memory without one, as Triton's kernels expect."""
    return nothing


def _land(threads: Threads, kind: str) -> None:
    groups = threads.wave.part(Groups, kind)
    groups.commit(threads)
    groups.wait(threads)


def _take_area(op: Op, at: int, is_packed: bool) -> tuple[Callable[[Threads], Area], int]:
    """For the address at operand `at`: the cells of each warp, and the registers of a thread."""
    op.ignore("sync", "aligned")
    shape, repeats = op.require(*_SHAPES), op.take(_REPEATS.fullmatch)
    if not repeats:
        raise op.unknown()
    registers, read_address = _SHAPES[shape][0] * int(repeats[1:]), op.address(at, "")
    register, half = np.divmod(np.arange(registers << is_packed), 1 << is_packed)
    rows, columns = _SHAPES[shape][1](register)
    columns = (columns << is_packed) + half
    if shape == "16x32bx2":
        rows_apart, columns_apart = divmod(op.constant(at + 1), 1 << 16)
        rows, columns = rows + LANE // 16 * rows_apart, columns + LANE // 16 * columns_apart

    def locate(threads: Threads) -> Area:
        addresses = uniform(threads, read_address(threads) & 0xFFFFFFFF, "an address")
        blocks, within = np.divmod(threads.lanes[::WARP], threads.wave.block_width)
        area = Area.at(threads.lanes[::WARP], blocks, addresses, rows, columns)
        is_foreign = (area.rows // WARP != within[:, None, None] // WARP % 4).any(axis=(1, 2))
        cause = "reaches outside the 32 lanes of tensor memory that belong to its warp"
        threads.forbid(is_foreign.repeat(WARP), cause)
        return area

    return locate, registers


def _take_reduction(op: Op) -> Callable[[Array], Array]:
    is_least, element = op.require("min", "max") == "min", op.type("f32", "u32", "s32")
    if element != "f32":
        dtype = np.int32 if element == "s32" else np.uint32
        return lambda rows: (np.min if is_least else np.max)(rows.view(dtype), axis=1)
    is_absolute, keeps_nan = op.has("abs"), op.has("NaN")

    def reduce(rows: Array) -> Array:
        values = F32.decode(rows & 0x7FFFFFFF if is_absolute else rows)
        # A negative zero is the lesser one. No float is as small as this double.
        values = np.where(values == 0, np.copysign(1e-300, values), values)
        choose = ((np.fmax, np.fmin), (np.maximum, np.minimum))[keeps_nan][is_least]
        return F32.encode(choose.reduce(values, axis=1))

    return reduce
