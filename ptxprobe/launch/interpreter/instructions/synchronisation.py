"""Barriers of a block, mbarriers and fences."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import numpy as np

from ptxprobe.launch.interpreter.actions import (
    Action,
    Wait,
)
from ptxprobe.launch.interpreter.barriers import Barrier
from ptxprobe.launch.interpreter.datatypes import (
    Array,
)
from ptxprobe.launch.interpreter.decoding import Op, instruction
from ptxprobe.launch.interpreter.instructions.loads import SCOPES
from ptxprobe.launch.interpreter.mbarriers import Mbarriers
from ptxprobe.launch.interpreter.threads import Threads
from ptxprobe.ptx.syntax import Address

_BARRIERS = 16
_ORDERS = ("relaxed", "acquire", "release")
_TALLIES: dict[str, Callable[[Array, Array], Array]] = {
    "popc": lambda ayes, _: ayes,
    "and": lambda ayes, voters: ayes == voters,
    "or": lambda ayes, _: ayes > 0,
}


@instruction("bar", "barrier")
def _barrier(op: Op) -> Action:
    op.ignore("cta", "aligned")
    mode = op.require("sync", "arrive", "red")
    at = int(mode == "red")
    number = op.source(at, "u32")
    count = op.source(at + 1, "u32") if op.count > 2 * at + 1 else None
    vote, write, tally = None, None, _TALLIES["popc"]
    if mode == "red":
        vote, write = op.source(op.count - 1, "pred"), op.result(0)
        tally = _TALLIES[op.require(*_TALLIES)]
        op.type("u32", "pred")

    def barriers(threads: Threads) -> Iterator[tuple[Barrier, Threads]]:
        wave, numbers = threads.wave, number(threads)
        threads.forbid(numbers >= _BARRIERS, f"names a barrier above {_BARRIERS - 1}")
        for each, some in threads.split(numbers):
            yield wave.part(Barrier, f"barrier {each}", wave.block_width), some

    def arrive(threads: Threads) -> None:
        threads.wave.changes += mode == "arrive"
        for barrier, some in barriers(threads):
            barrier.arrive(some, count(some) if count else None, vote(some) if vote else None)

    def is_ready(threads: Threads) -> Array:
        has_passed = np.zeros(threads.wave.size, bool)
        for barrier, some in barriers(threads):
            has_passed[some.at] = barrier.has_passed(some)
        return has_passed[threads.at]

    def leave(threads: Threads) -> None:
        for barrier, some in barriers(threads):
            barrier.leave(some)
            if write:
                write(some, tally(barrier.ayes[some.at], barrier.voters[some.at]))

    def waits_for(threads: Threads) -> str:
        lane = int(threads.lanes[0])
        return next(
            each.describe(lane) for each, some in barriers(threads) if some.lanes[0] == lane
        )

    return arrive if mode == "arrive" else Wait(is_ready, leave, waits_for, arrive)


@instruction("membar", "fence")
def _fence(op: Op) -> Action:
    op.ignore(*SCOPES, *_ORDERS, "gl", "sc", "acq_rel", "mbarrier_init")
    op.ignore("sync_restrict::shared::cta", "sync_restrict::shared::cluster")
    return lambda threads: threads.wave.clocks.fence(threads.lanes)


def mbarrier_at(op: Op, at: int, space: str) -> Callable[[Threads], tuple[Mbarriers, Array]]:
    """The wave's mbarriers, and the slot of the one that operand `at` gives each thread."""
    address = op.address(at, space)

    def find(threads: Threads) -> tuple[Mbarriers, Array]:
        mbarriers = threads.wave.part(Mbarriers)
        return mbarriers, mbarriers.find(threads, space, address(threads))

    return find


def _space(op: Op) -> str:
    op.ignore(*SCOPES, *_ORDERS)
    op.type("b64")
    return op.space()


@instruction("mbarrier.init")
def _initialise(op: Op) -> Action:
    space, layout = _space(op), int(op.choice("layout::v0", "layout::v1") == "layout::v1")
    address, count = op.address(0, space), op.source(1, "u32")
    return lambda threads: threads.wave.part(Mbarriers).initialise(
        threads, space, address(threads), count(threads), layout
    )


@instruction("mbarrier.inval")
def _invalidate(op: Op) -> Action:
    find = mbarrier_at(op, 0, _space(op))

    def run(threads: Threads) -> None:
        mbarriers, slots = find(threads)
        mbarriers.state["is_valid"][slots] = 0

    return run


@instruction("mbarrier.check_layout")
def _check_layout(op: Op) -> Action:
    layout = op.require("layout::v0", "layout::v1") == "layout::v1"
    write, find = op.result(0), mbarrier_at(op, 1, _space(op))

    def run(threads: Threads) -> None:
        mbarriers, slots = find(threads)
        write(threads, mbarriers.state["layout"][slots] == layout)

    return run


@instruction("mbarrier.arrive", "mbarrier.arrive_drop")
def _arrive(op: Op) -> Action:
    expects_bytes, must_not_complete = op.has("expect_tx"), op.has("noComplete")
    at = int(not isinstance(op.operand(0), Address))
    write, find = op.result(0) if at else None, mbarrier_at(op, at, _space(op))
    number = op.source(at + 1, "u32") if op.count > at + 1 else op.operands.reader(1, "u32")

    def run(threads: Threads) -> None:
        (mbarriers, slots), given = find(threads), number(threads).astype(np.int64)
        counts, sizes = (np.ones_like(given), given) if expects_bytes else (given, 0 * given)
        phases = mbarriers.state["phase"][slots]
        if op.name == "mbarrier.arrive_drop":
            np.subtract.at(mbarriers.state["expected"], slots, counts)
        tokens = mbarriers.arrive(threads.lanes, slots, counts, sizes)
        if must_not_complete:
            threads.forbid(mbarriers.state["phase"][slots] != phases, "completes the phase")
        if write:
            write(threads, tokens)

    return run


@instruction("mbarrier.expect_tx", "mbarrier.complete_tx")
def _count_bytes(op: Op) -> Action:
    find, size = mbarrier_at(op, 0, _space(op)), op.source(1, "u32")
    sign = np.int64(1 if op.name == "mbarrier.expect_tx" else -1)

    def run(threads: Threads) -> None:
        mbarriers, slots = find(threads)
        mbarriers.arrive(threads.lanes, slots, 0, size(threads).astype(np.int64) * sign)

    return run


@instruction("mbarrier.test_wait", "mbarrier.try_wait")
def _poll(op: Op) -> Action:
    op.ignore("phase_type::primary")
    by_parity, write, find = op.has("parity"), op.result(0), mbarrier_at(op, 1, _space(op))
    given = op.source(2, "u32" if by_parity else "s64")
    if op.count > 3:
        op.operand(3)  # A hint of how long to wait.

    def run(threads: Threads) -> None:
        mbarriers, slots = find(threads)
        phases, asked = mbarriers.state["phase"][slots], given(threads)
        is_complete = (phases ^ asked) & 1 == 1 if by_parity else phases > asked >> 32
        mbarriers.observe(threads, slots, is_complete)
        write(threads, is_complete)

    return run


@instruction("mbarrier.pending_count")
def _pending_count(op: Op) -> Action:
    return op.compute(lambda token: token.astype(np.uint32), op.type("b64"))
