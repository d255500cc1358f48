"""Asynchronous copies, stores and reductions, other than those of tensors."""

from __future__ import annotations

import numpy as np

from ptxprobe.launch.interpreter import access
from ptxprobe.launch.interpreter.actions import (
    Action,
)
from ptxprobe.launch.interpreter.datatypes import (
    WARP,
    Array,
    dtype_of,
    flags_of,
    places_in_runs,
    run_starts,
)
from ptxprobe.launch.interpreter.decoding import Op, instruction
from ptxprobe.launch.interpreter.flights import Flight, Groups
from ptxprobe.launch.interpreter.instructions.atomics import OPERATIONS, reduce
from ptxprobe.launch.interpreter.instructions.clusters import in_block, reached
from ptxprobe.launch.interpreter.instructions.loads import SCOPES, payload_of
from ptxprobe.launch.interpreter.instructions.synchronisation import mbarrier_at
from ptxprobe.launch.interpreter.mbarriers import Mbarriers
from ptxprobe.launch.interpreter.threads import Reader, Threads
from ptxprobe.ptx.syntax import Operand, Symbol

BY_MBARRIER = "mbarrier::complete_tx::bytes"
_CHUNK = 16
_LARGEST_BULK = 1 << 18


def _groups(threads: Threads) -> Groups:
    return threads.wave.part(Groups, "cp.async")


@instruction("cp.async")
def _copy(op: Op) -> Action:
    op.ignore_cache_hints()
    op.require("ca", "cg")
    to, source = op.space(), op.space()
    target, origin, size = op.address(0, to), op.address(1, source), op.constant(2)
    if size not in (4, 8, 16):
        raise op.unknown()
    limit = op.operand(3) if op.count > 3 else size
    is_flag = not isinstance(limit, int) and _is_predicate(op, limit)
    read_limit = op.operands.reader(limit, "pred" if is_flag else "u32")

    def run(threads: Threads) -> None:
        sizes = ~read_limit(threads) * size if is_flag else read_limit(threads)
        threads.forbid(sizes > size, f"asks for more than the {size} bytes that it copies")
        data, origins, lanes = (
            np.zeros((threads.size, size), np.uint8),
            origin(threads),
            threads.lanes,
        )
        whole = np.flatnonzero(sizes == size)
        data[whole] = access.load(threads, source, origins[whole], np.uint8, size, by=lanes[whole])
        if len(whole) < threads.size:
            access.require_aligned(threads, origins * (sizes > 0), size)
            rows, columns = np.nonzero(np.arange(size) < (sizes % size)[:, None])
            found = access.load(threads, source, origins[rows] + columns, np.uint8, by=lanes[rows])
            data[rows, columns] = found[:, 0]
        access.store(threads, to, target(threads), data, flight=_groups(threads).begin(threads))

    return run


def _is_predicate(op: Op, operand: Operand) -> bool:
    return not isinstance(operand, Symbol) or op.operands.register(operand).dtype == bool


@instruction("cp.async.commit_group")
def _commit(op: Op) -> Action:
    return lambda threads: _groups(threads).commit(threads)


@instruction("cp.async.wait_group", "cp.async.wait_all")
def _wait(op: Op) -> Action:
    newest = op.constant(0) if op.name == "cp.async.wait_group" else -1
    return lambda threads: _groups(threads).wait(threads, newest)


@instruction("cp.async.mbarrier.arrive")
def _arrive_when_copied(op: Op) -> Action:
    op.type("b64")
    count, find = int(op.has("noinc")), mbarrier_at(op, 0, op.space())

    def run(threads: Threads) -> None:
        (mbarriers, slots), lanes, clocks = find(threads), threads.lanes, threads.wave.clocks
        agents = mbarriers.agents(slots)
        _groups(threads).signal(threads, agents)
        mbarriers.tell(slots)
        mbarriers.arrive(lanes, slots, count)
        now = clocks.now

        def learn(is_over: Array, _: Array | None) -> None:
            """A wait for the copies themselves still serves the thread that made them."""
            np.maximum.at(clocks.known, (lanes[is_over] // WARP, agents[is_over] // WARP), now)

        _groups(threads).begin(threads).add(lanes, learn)

    return run


def bulk_flights(threads: Threads) -> tuple[Flight, Flight]:
    """Flights in the open bulk group: one for a copy's reads, and one for its writes."""
    reads, writes = _bulk_groups(threads)
    return reads.begin(threads), writes.begin(threads)


def _bulk_groups(threads: Threads) -> tuple[Groups, Groups]:
    return threads.wave.part(Groups, "bulk reads"), threads.wave.part(Groups, "bulk writes")


@instruction("cp.async.bulk.commit_group")
def _commit_bulk(op: Op) -> Action:
    def run(threads: Threads) -> None:
        for groups in _bulk_groups(threads):
            groups.commit(threads)

    return run


@instruction("cp.async.bulk.wait_group")
def _wait_for_bulk(op: Op) -> Action:
    kinds, newest = 1 if op.has("read") else 2, op.constant(0)

    def run(threads: Threads) -> None:
        for groups in _bulk_groups(threads)[:kinds]:
            groups.wait(threads, newest)

    return run


def _chunks(threads: Threads, sizes: Array, chunk: int) -> tuple[Array, Array]:
    """The row in `sizes`, and the offset, of each chunk of copies of these sizes."""
    rows = np.repeat(np.arange(len(sizes)), sizes // chunk)
    threads.wave.grid.work += len(rows) * chunk
    threads.wave.grid.check_limits()
    return rows, places_in_runs(run_starts(rows)) * chunk


def _sizes(threads: Threads, read: Reader, chunk: int) -> Array:
    sizes = read(threads).astype(np.int64)
    threads.forbid(sizes % chunk != 0, f"gives a size that is not a multiple of {chunk}")
    threads.forbid(
        sizes > _LARGEST_BULK, "gives a size beyond all shared memory, which is out of bounds"
    )
    return sizes


@instruction("cp.async.bulk", "cp.reduce.async.bulk")
def _bulk_copy(op: Op) -> Action:
    byte_mask = op.source(op.count - 1, "b16") if op.has("cp_mask") else None
    op.count -= byte_mask is not None
    op.ignore_cache_hints()
    op.ignore("noftz")
    to, source = op.space(), op.space()
    target, origin, size = op.address(0, to), op.address(1, source), op.source(2, "u32")
    operation, type_name = (
        (op.require(*OPERATIONS), op.type()) if "reduce" in op.name else ("", "b8")
    )
    mbarrier = op.address(3, to) if op.require(BY_MBARRIER, "bulk_group") == BY_MBARRIER else None
    mask = op.source(4, "b16") if op.has("multicast::cluster") else None
    dtype = dtype_of(type_name)

    def run(threads: Threads) -> None:
        copies, ranks = reached(threads, mask(threads)) if mask else (np.arange(threads.size), None)

        def spread(address: Reader) -> Array:
            addresses = address(threads)[copies]
            return addresses if ranks is None else in_block(addresses, ranks)

        lanes, sizes = threads.lanes[copies], _sizes(threads, size, _CHUNK)[copies]
        rows, offsets = _chunks(threads, sizes, _CHUNK)
        reads, writes = (Flight(),) * 2 if mbarrier else bulk_flights(threads)
        origins, targets, by = origin(threads)[copies][rows], spread(target)[rows], lanes[rows]
        count = _CHUNK // dtype.itemsize
        data = access.load(threads, source, origins + offsets, dtype, count, by=by, flight=reads)
        if byte_mask:
            chunks, places = np.nonzero(flags_of(byte_mask(threads)[copies][rows]))
            at = (targets + offsets)[chunks] + places
            access.store(threads, to, at, data[chunks, places], by=by[chunks], flight=writes)
        elif operation and len(data):
            reduce(threads, to, targets + offsets, data, operation, type_name, by=by, flight=writes)
        else:
            access.store(threads, to, targets + offsets, data, by=by, flight=writes)
        if mbarrier:
            mbarriers = threads.wave.part(Mbarriers)
            mbarriers.complete(
                writes, lanes, mbarriers.find(threads, to, spread(mbarrier), lanes), sizes
            )

    return run


@instruction("st.async", "red.async")
def _store_elsewhere(op: Op) -> Action:
    op.ignore("weak", "relaxed", *SCOPES)
    op.require(BY_MBARRIER)
    operation = op.require(*OPERATIONS) if op.name == "red.async" else ""
    space, (type_name, _) = op.space(), payload_of(op)
    target, read, find = op.address(0, space), op.sources(1, type_name), mbarrier_at(op, 2, space)

    def run(threads: Threads) -> None:
        (mbarriers, slots), values, flight = find(threads), read(threads), Flight()
        if operation:
            reduce(threads, space, target(threads), values, operation, type_name, flight=flight)
        else:
            access.store(threads, space, target(threads), values, flight=flight)
        mbarriers.complete(flight, threads.lanes, slots, values[0].nbytes)

    return run


@instruction("st.bulk")
def _clear(op: Op) -> Action:
    op.ignore("weak")
    space = op.space()
    target, size = op.address(0, space), op.source(1, "u64")
    if op.constant(2):
        raise op.unknown()

    def run(threads: Threads) -> None:
        rows, offsets = _chunks(threads, _sizes(threads, size, 8), 8)
        zeros = np.zeros(len(rows), np.uint64)
        access.store(threads, space, target(threads)[rows] + offsets, zeros, by=threads.lanes[rows])

    return run
