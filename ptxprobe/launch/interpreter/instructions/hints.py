"""Instructions that change no value here: those about caches, proxies, time and registers."""

from __future__ import annotations

import numpy as np

from ptxprobe.launch.interpreter import access
from ptxprobe.launch.interpreter.actions import (
    Action,
    nothing,
)
from ptxprobe.launch.interpreter.decoding import Op, instruction
from ptxprobe.launch.interpreter.memory import (
    UNWRITTEN,
)
from ptxprobe.launch.interpreter.threads import Threads


@instruction(
    "applypriority",
    "cp.async.bulk.prefetch",
    "fence.proxy",
    "griddepcontrol",
    "membar.proxy",
    "pmevent",
    "prefetch",
    "prefetchu",
    "setmaxnreg",
)
def _hint(op: Op) -> Action:
    _take_all(op)
    return nothing


@instruction("createpolicy")
def _policy(op: Op) -> Action:
    _take_all(op)
    write = op.result(0)
    return lambda threads: write(threads, np.zeros(threads.size, np.uint64))


@instruction("nanosleep")
def _sleep(op: Op) -> Action:
    op.source(0, op.type("u32"))

    def run(threads: Threads) -> None:
        threads.wave.patience = 0

    return run


@instruction("discard")
def _discard(op: Op) -> Action:
    """Afterwards the line counts as never written."""
    op.require("L2")
    space = op.space()
    address, size = op.address(0, space), op.constant(1)

    def run(threads: Threads) -> None:
        for place in access.locate(threads, space, address(threads), size, "discards"):
            place.store.marks[place.positions[:, None] + np.arange(size)] = UNWRITTEN

    return run


def _take_all(op: Op) -> None:
    op.ignore(*op.modifiers)
    for at in range(op.count):
        op.operand(at)
