"""`cp.async.bulk.tensor`: a thread copies a box of a tensor to or from shared memory.

There the box is dense, and then swizzled. What lies outside the tensor is filled in by a load, and
dropped by a store.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ptxprobe.launch.interpreter import access
from ptxprobe.launch.interpreter.actions import Action, Run
from ptxprobe.launch.interpreter.datatypes import Array, dtype_of, is_float
from ptxprobe.launch.interpreter.decoding import Op, instruction
from ptxprobe.launch.interpreter.flights import Flight
from ptxprobe.launch.interpreter.instructions.atomics import reduce
from ptxprobe.launch.interpreter.instructions.clusters import in_block, reached
from ptxprobe.launch.interpreter.instructions.copies import BY_MBARRIER, bulk_flights
from ptxprobe.launch.interpreter.mbarriers import Mbarriers
from ptxprobe.launch.interpreter.memory import RANK_SHIFT
from ptxprobe.launch.interpreter.stops import NotModelled
from ptxprobe.launch.interpreter.tensor.descriptors import CHUNK
from ptxprobe.launch.interpreter.tensor.tensor_maps import TensorMap
from ptxprobe.launch.interpreter.threads import Threads
from ptxprobe.ptx.syntax import Address

_SHARED_ALIGNMENT = 128
_WHOLE_WORDS = ("u32", "s32", "u64", "s64")
# The elements that each reduction takes.
_REDUCTIONS = {
    "add": ("u32", "s32", "u64", "f16", "bf16", "f32", "f64"),
    **dict.fromkeys(("min", "max"), (*_WHOLE_WORDS, "f16", "bf16")),
    **dict.fromkeys(("inc", "dec"), ("u32",)),
    **dict.fromkeys(("and", "or", "xor"), _WHOLE_WORDS),
}


class _Box(NamedTuple):
    map: TensorMap
    addresses: Array
    """In global memory, of the elements that are inside the tensor."""
    is_inside: Array
    chunks: Array
    """The addresses in shared memory."""


@instruction("cp.async.bulk.tensor", "cp.reduce.async.bulk.tensor")
def _copy(op: Op) -> Action:
    op.ignore_cache_hints()
    to, source = op.space(), op.space()
    if source == "global" and to.startswith("shared") and "reduce" not in op.name:
        copy = _load(op, to)
    elif (to, source) == ("global", "shared"):
        copy = _store(op)
    else:
        raise op.unknown()

    def run(threads: Threads) -> None:
        for _, thread in threads.split(threads.lanes):
            copy(thread)

    return run


def _load(op: Op, space: str) -> Run:
    op.require(BY_MBARRIER)
    find_box, read_mbarrier = _take_box(op, 1, "tile::gather4"), op.address(2, space)
    read_mask = op.source(3, "b16") if op.has("multicast::cluster") else None
    is_paired = op.choice("cta_group::1", "cta_group::2") == "cta_group::2"

    def run(thread: Threads) -> None:
        box, signalled = find_box(thread), read_mbarrier(thread)
        dtype, chunks = dtype_of(box.map.element), box.chunks
        values = np.zeros(len(box.is_inside), dtype)
        if box.map.is_filled_with_nan:
            cause = "uses a tensor map that fills integers with NaN"
            thread.forbid(np.array([not is_float(box.map.element)]), cause)
            values[:] = np.iinfo(dtype).max >> 1
        by = thread.lanes.repeat(len(box.addresses))
        values[box.is_inside] = access.load(thread, "global", box.addresses, dtype, by=by)[:, 0]
        data = values.reshape(len(chunks), -1)
        if read_mask:
            _, ranks = reached(thread, read_mask(thread))
            chunks, data = in_block(chunks, ranks[:, None]).ravel(), np.tile(data, (len(ranks), 1))
            # In each pair of blocks, the mbarrier's address picks the one that is told.
            told = ranks & ~1 | signalled >> RANK_SHIFT & 1 if is_paired else ranks
            signalled = in_block(signalled, told)
        flight, lanes = Flight(), thread.lanes.repeat(len(signalled))
        access.store(
            thread, space, chunks, data, by=thread.lanes.repeat(len(chunks)), flight=flight
        )
        mbarriers = thread.wave.part(Mbarriers)
        slots = mbarriers.find(thread, "shared::cluster", signalled, lanes)
        mbarriers.complete(flight, lanes, slots, values.nbytes)

    return run


def _store(op: Op) -> Run:
    op.require("bulk_group")
    find_box = _take_box(op, 0, "tile::scatter4")
    operation = op.require(*_REDUCTIONS) if "reduce" in op.name else ""

    def run(thread: Threads) -> None:
        box, (reads, writes) = find_box(thread), bulk_flights(thread)
        element, by = box.map.element, thread.lanes.repeat(len(box.chunks))
        data = access.load(thread, "shared", box.chunks, np.uint8, CHUNK, by=by, flight=reads)
        values = data.view(dtype_of(element)).reshape(-1, 1)[box.is_inside]
        by = thread.lanes.repeat(len(values))
        if operation and element not in _REDUCTIONS[operation]:
            raise NotModelled(f".{operation} on a tensor of {element} is not modelled")
        if operation and len(values):
            reduce(
                thread, "global", box.addresses, values, operation, element, by=by, flight=writes
            )
        else:
            access.store(thread, "global", box.addresses, values, by=by, flight=writes)

    return run


def _take_box(op: Op, at: int, four_rows: str) -> Callable[[Threads], _Box]:
    """For the map and coordinates at operand `at`, which is 0 or 1; the other is shared memory."""
    rank, operand = int(op.require("1d", "2d", "3d", "4d", "5d")[0]), op.operand(at)
    has_four_rows = op.choice("tile", four_rows) == four_rows
    if not isinstance(operand, Address) or len(operand.rest) != 1 or (has_four_rows and rank != 2):
        raise op.unknown()
    if len(op.operands.items(operand.rest[0])) != (5 if has_four_rows else rank):
        raise op.unknown()
    read_map, read_start = op.address(at, "generic"), op.address(1 - at, "shared")
    read_corner = op.operands.rows_reader(operand.rest[0], "s32")

    def find(thread: Threads) -> _Box:
        tensor, corner = TensorMap(thread, read_map(thread), rank), read_corner(thread)[0].tolist()
        addresses, is_inside = (
            tensor.four_rows(corner[0], corner[1:]) if has_four_rows else tensor.box(corner)
        )
        start, size = read_start(thread), len(addresses) * dtype_of(tensor.element).itemsize
        access.require_aligned(thread, start, _SHARED_ALIGNMENT)
        chunks = tensor.swizzle.apply(start + np.arange(0, size, CHUNK))
        return _Box(tensor, addresses[is_inside], is_inside, chunks)

    return find
