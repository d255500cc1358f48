"""What an instruction can be decoded to: a function of the threads, or one of these."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from ptxprobe.launch.interpreter.datatypes import WARP, Array
from ptxprobe.launch.interpreter.threads import Reader, Threads, Writer

Run = Callable[[Threads], None]


def nothing(threads: Threads) -> None:
    """The action of a hint."""


@dataclass(frozen=True)
class Branch:
    go: Callable[[Threads], Iterable[tuple[Threads, int]]]
    """Gives threads, and the index of their next instruction. Those left out have exited."""


@dataclass(frozen=True)
class Wait:
    is_ready: Reader
    """Which of the threads may go on. It is asked again whenever nothing else can run."""
    run: Run
    """What they do then."""
    waits_for: Callable[[Threads], str]
    """For the message, should the first of the threads wait for ever."""
    arrive: Run = nothing


@dataclass(frozen=True)
class Exchange:
    """The lanes of a mask meet, and compute from each other's operands.

    They may stand at different instructions, provided that those have the same `kind`.
    """

    kind: str
    members: Reader | None
    """None stands for whichever lanes of the warp are here."""
    compute: Callable[..., tuple[Array, ...]]
    """Takes a `Party` and the inputs' values, and gives the outputs' values."""
    inputs: tuple[Reader, ...] = ()
    outputs: tuple[Writer, ...] = ()


Action = Run | Branch | Wait | Exchange


def together(run: Run, width: int = WARP) -> Wait:
    """For `.sync.aligned`: `run` gets only whole warps, or whole groups of `width` threads."""

    def is_ready(threads: Threads) -> Array:
        wave = threads.wave
        blocks, within = np.divmod(threads.lanes, wave.block_width)
        units = blocks * wave.block_width + within // width
        units -= units[0]
        is_whole: Array = np.bincount(units)[units] == width
        return is_whole

    def meet(threads: Threads) -> None:
        clocks = threads.wave.clocks
        clocks.met[threads.at] = clocks.now
        run(threads)
        clocks.met[threads.at] = clocks.now

    unit = "warp" if width == WARP else "warpgroup"
    return Wait(is_ready, meet, lambda _: f"all {width} threads of its {unit} to come here")
