"""The clusters that run together, and all the state that their threads share.

Each thread has a lane, numbered cluster by cluster and block by block. Blocks are padded to whole
warps with lanes that never live, so `lane // 32` is a warp and `lane // block_width` is a block.
"""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Hashable
from typing import Any, NamedTuple, TypeVar

import numpy as np

from ptxprobe.launch.interpreter.datatypes import WARP, Array, aligned
from ptxprobe.launch.interpreter.grid import Grid
from ptxprobe.launch.interpreter.memory import Stacks, Store
from ptxprobe.launch.interpreter.ordering import Clocks
from ptxprobe.launch.interpreter.races import Shadow
from ptxprobe.launch.interpreter.stops import NotModelled
from ptxprobe.launch.plan import Dim
from ptxprobe.ptx.printer import lines_of
from ptxprobe.ptx.syntax import Instruction, Span

MEMORY_LIMIT = 256 << 20
"""For the registers and stacks of a wave."""
PATIENCE = 1024
"""Turns of a loop after which its threads let all others run."""
POLL_COST = 64
"""What a read of a flag or a lock takes from that patience."""

_Part = TypeVar("_Part")


class FailedPoll(NamedTuple):
    """Threads found that the phase of an mbarrier was not over."""

    instruction: Instruction
    lanes: Array
    waits_for: str
    """What the first of them lacks."""


class Wave:
    def __init__(self, grid: Grid, clusters: range) -> None:
        self.grid, self.clusters = grid, clusters
        threads = math.prod(grid.shape.block)
        self.blocks_per_cluster = math.prod(grid.shape.cluster)
        self.blocks = len(clusters) * self.blocks_per_cluster
        self.block_width: int = aligned(threads, WARP)
        self.cluster_width = self.block_width * self.blocks_per_cluster
        self.size = self.blocks * self.block_width
        self.is_live = np.tile(np.arange(self.block_width) < threads, self.blocks)

        self.shared_stride: int = aligned(grid.shared.extent, 256)
        self.shared = Store(self.blocks * self.shared_stride)
        self.clocks = Clocks(self.size, self.cluster_width, is_needed=self.shared_stride > 0)
        self.shadow = Shadow(self.shared, self.clocks, is_lockstep=grid.is_lockstep)
        self.stacks = Stacks(self.size)

        self.instruction = Instruction(Span(0, 0, 0), "")
        """The one that is running."""
        self.changes = 0
        """Grows when anything but a register changes. A loop that leaves it alone may be stuck."""
        self.patience = PATIENCE
        self.failed_polls: list[FailedPoll] = []
        """Those of this round."""
        self.at_end: list[Callable[[], None]] = []
        """To call once every thread has exited."""
        self._parts: dict[Hashable, Any] = {}
        self._reserved = 0

    def part(self, make: Callable[..., _Part], *key: Hashable) -> _Part:
        """The wave's one `make(wave, *key)`: state that only some instructions need."""
        if (make, key) not in self._parts:
            self._parts[make, key] = make(self, *key)
        found: _Part = self._parts[make, key]
        return found

    def close(self) -> None:
        """Free the parts now. They refer to the wave, so they would outlast it."""
        self._parts.clear()
        self.at_end.clear()

    def reserve(self, size: int) -> None:
        self._reserved += size
        if self._reserved > MEMORY_LIMIT:
            raise NotModelled(
                f"registers and stacks pass the interpreter's limit of {MEMORY_LIMIT >> 20} MB"
            )

    def rank(self, lanes: Array) -> Array:
        """That of each lane's block in its cluster."""
        ranks: Array = lanes // self.block_width % self.blocks_per_cluster
        return ranks

    def thread_id(self, lanes: Array, axis: int) -> Array:
        return coordinate(lanes % self.block_width, self.grid.shape.block, axis)

    def cluster_id(self, lanes: Array, axis: int) -> Array:
        numbers = self.clusters.start + lanes // self.cluster_width
        return coordinate(numbers, self.grid.shape.clusters, axis)

    def block_id(self, lanes: Array, axis: int) -> Array:
        cluster = self.grid.shape.cluster
        within = coordinate(self.rank(lanes), cluster, axis)
        block: Array = self.cluster_id(lanes, axis) * cluster[axis] + within
        return block

    def name_of(self, lane: int) -> str:
        thread = _shown(functools.partial(self.thread_id, np.array(lane)), self.grid.shape.block)
        block = _shown(functools.partial(self.block_id, np.array(lane)), self.grid.shape.grid)
        return f"thread {thread} of block {block}"

    def account(self, cause: str, lane: int | None) -> str:
        """`cause`, with the running instruction and the thread that it is about."""
        text = next(lines_of(self.instruction))
        text = text if len(text) <= 120 else f"{text[:117]}..."
        who = "" if lane is None else f"{self.name_of(lane)} "
        return f"{who}{cause}\n  PTX line {self.instruction.span.line}: {text}"


def coordinate(numbers: Array, sides: Dim, axis: int) -> Array:
    """x, y or z of each position in a box that is counted with x fastest."""
    found: Array = numbers // math.prod(sides[:axis]) % sides[axis]
    return found


def _shown(along: Callable[[int], Array], sides: Dim) -> str:
    return str(along(0) if sides[1:] == (1, 1) else tuple(int(along(axis)) for axis in range(3)))
