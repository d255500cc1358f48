"""Instructions that reach the other blocks of a cluster, or other clusters."""

from __future__ import annotations

import numpy as np

from ptxprobe.launch.interpreter import access
from ptxprobe.launch.interpreter.actions import (
    Action,
    Wait,
)
from ptxprobe.launch.interpreter.barriers import Barrier
from ptxprobe.launch.interpreter.datatypes import (
    Array,
    flags_of,
)
from ptxprobe.launch.interpreter.decoding import Op, instruction
from ptxprobe.launch.interpreter.flights import Flight
from ptxprobe.launch.interpreter.mbarriers import Mbarriers
from ptxprobe.launch.interpreter.memory import RANK_SHIFT
from ptxprobe.launch.interpreter.threads import Threads
from ptxprobe.launch.interpreter.wave import Wave, coordinate

_OUTSIDE_RANK = ~np.uint64(0xFF << RANK_SHIFT)


def _arrived(wave: Wave) -> Array:
    """Which lanes have arrived at the cluster's barrier, and have yet to wait."""
    return np.zeros(wave.size, bool)


def _barrier(threads: Threads) -> Barrier:
    return threads.wave.part(Barrier, "the cluster's barrier", threads.wave.cluster_width)


@instruction("barrier.cluster.arrive")
def _arrive(op: Op) -> Action:
    op.ignore("release", "relaxed", "aligned")

    def run(threads: Threads) -> None:
        arrived = threads.wave.part(_arrived)
        threads.forbid(arrived[threads.at], "arrives at the cluster's barrier twice with no wait")
        arrived[threads.at] = True
        _barrier(threads).arrive(threads)

    return run


@instruction("barrier.cluster.wait")
def _wait(op: Op) -> Action:
    op.ignore("acquire", "aligned")

    def begin(threads: Threads) -> None:
        arrived = threads.wave.part(_arrived)
        threads.forbid(~arrived[threads.at], "waits at the cluster's barrier without arriving")
        arrived[threads.at] = False

    return Wait(
        lambda threads: _barrier(threads).has_passed(threads),
        lambda threads: _barrier(threads).leave(threads),
        lambda threads: _barrier(threads).describe(int(threads.lanes[0])),
        begin,
    )


def in_block(addresses: Array, ranks: Array) -> Array:
    """The same places in the shared memory of the blocks that have these ranks."""
    moved: Array = (
        addresses.astype(np.uint64) & _OUTSIDE_RANK | ranks.astype(np.uint64) << RANK_SHIFT
    )
    return moved.view(np.int64)


@instruction("mapa")
def _map_address(op: Op) -> Action:
    op.ignore("shared::cluster")
    return op.compute(
        lambda address, rank: in_block(address, rank & 0xFF), op.type("u32", "u64"), "u32"
    )


@instruction("getctarank")
def _rank_of(op: Op) -> Action:
    op.ignore("shared::cluster")
    return op.compute(lambda address: address >> RANK_SHIFT & 0xFF, op.type("u32", "u64"))


def reached(threads: Threads, masks: Array) -> tuple[Array, Array]:
    """For a multicast: the row of the thread, and the rank, of each block that a mask names."""
    is_outside = masks >> threads.wave.blocks_per_cluster != 0
    threads.forbid(is_outside, "names a block that its cluster does not have")
    rows, ranks = np.nonzero(flags_of(masks))
    return rows, ranks


@instruction("clusterlaunchcontrol.try_cancel")
def _cancel(op: Op) -> Action:
    """The answer is the first block's x, y and z, and whether there was a cluster to cancel."""
    op.ignore("async", "mbarrier::complete_tx::bytes", "b128")
    space, to_all = op.space(), op.has("multicast::cluster::all")
    address, mbarrier = op.address(0, space), op.address(1, space)

    def run(threads: Threads) -> None:
        wave, shape = threads.wave, threads.wave.grid.shape
        taken = np.array(wave.grid.take_clusters(threads.size), np.int64)
        answers = np.zeros((threads.size, 4), np.uint32)
        for axis, side in enumerate(shape.cluster):
            answers[: len(taken), axis] = coordinate(taken, shape.clusters, axis) * side
        answers[: len(taken), 3] = 1
        own = 1 << wave.rank(threads.lanes)
        rows, ranks = reached(threads, own | ((1 << wave.blocks_per_cluster) - 1) * to_all)
        wide, lanes, flight = (
            space.replace("shared", "shared::cluster"),
            threads.lanes[rows],
            Flight(),
        )
        targets, signals = (in_block(each(threads)[rows], ranks) for each in (address, mbarrier))
        access.store(threads, wide, targets, answers[rows], by=lanes, flight=flight)
        mbarriers = wave.part(Mbarriers)
        mbarriers.complete(flight, lanes, mbarriers.find(threads, wide, signals, lanes), 16)

    return run


@instruction("clusterlaunchcontrol.query_cancel")
def _query_cancel(op: Op) -> Action:
    parts = {f"get_first_ctaid::{letter}": slice(at, at + 1) for at, letter in enumerate("xyz")}
    parts |= {"get_first_ctaid": slice(4), "is_canceled": slice(3, 4)}
    part = parts[op.require(*parts)]
    op.ignore("pred", "v4", "b32", "b128")
    write, read = op.results(0), op.sources(1, "b64")
    return lambda threads: write(threads, read(threads).view(np.uint32)[:, part])
