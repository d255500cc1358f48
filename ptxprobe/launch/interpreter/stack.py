"""Take and give back room on the threads' stacks."""

from __future__ import annotations

import numpy as np

from ptxprobe.launch.interpreter.datatypes import Array, aligned
from ptxprobe.launch.interpreter.memory import FIRST_ADDRESS, UNWRITTEN
from ptxprobe.launch.interpreter.routines import CALLER_TOP, FRAME_BASE
from ptxprobe.launch.interpreter.threads import Threads

STACK_LIMIT = 512 << 10
"""The most local memory that a GPU gives a thread."""


def push(threads: Threads, sizes: Array | int, alignment: int) -> Array:
    """The address of new, unwritten room in each thread."""
    stacks = threads.wave.stacks
    starts: Array = aligned(stacks.tops[threads.at], alignment)
    ends = starts + sizes
    is_over = (ends < starts) | (ends > FIRST_ADDRESS + STACK_LIMIT)
    threads.forbid(is_over, f"overflows the largest stack, of {STACK_LIMIT >> 10} KB")
    if (needed := int(ends.max()) - FIRST_ADDRESS) > stacks.stride:
        stride = aligned(max(needed, stacks.stride * 3 // 2), 64)
        threads.wave.reserve(2 * (stride - stacks.stride) * threads.wave.size)
        stacks.widen(stride)
    stacks.tops[threads.at] = ends
    rows = stacks.store.marks[: len(stacks.tops) * stacks.stride].reshape(len(stacks.tops), -1)
    for start, some in threads.split(starts):
        rows[some.at, start - FIRST_ADDRESS : needed] = UNWRITTEN
    return starts


def open_frame(threads: Threads, extra: int = 0) -> None:
    """Make room for the variables of the function that the threads have just entered."""
    routine = threads.frame.routine
    if size := routine.frame_size + extra:
        threads.set(CALLER_TOP, threads.wave.stacks.tops[threads.at])
        threads.set(FRAME_BASE, push(threads, size, routine.frame_alignment))
    elif threads.frame.caller:
        threads.set(CALLER_TOP, threads.wave.stacks.tops[threads.at])


def close_frame(threads: Threads) -> None:
    threads.wave.stacks.tops[threads.at] = threads.get(CALLER_TOP)


def positions_of(threads: Threads, offset: int, size: int) -> Array:
    """Where each byte of a variable of the frame is in the stacks' store, a row for each thread."""
    starts = threads.wave.stacks.positions(threads.lanes, threads.get(FRAME_BASE) + offset)
    positions: Array = starts[:, None] + np.arange(size)
    return positions
