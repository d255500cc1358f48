"""One launch: its shape, its parameters, and the work that it may still do."""

from __future__ import annotations

import math
import time
from dataclasses import dataclass, field
from typing import NamedTuple

from ptxprobe.launch.interpreter.memory import Memory, Regions, Space
from ptxprobe.launch.interpreter.stops import NotModelled, OutOfTime
from ptxprobe.launch.plan import Dim

WORK_LIMIT = 4_000_000_000
"""For one launch. A plain instruction costs 1 for each thread, and STEP_COST each time it runs."""
STEP_COST = 2_000


class Shape(NamedTuple):
    grid: Dim
    """In blocks."""
    block: Dim
    cluster: Dim
    is_explicit_cluster: bool
    dynamic_shared: int

    @property
    def clusters(self) -> Dim:
        return tuple(blocks // side for blocks, side in zip(self.grid, self.cluster, strict=True))

    @property
    def threads(self) -> int:
        return math.prod(self.grid) * math.prod(self.block)


@dataclass
class Unknowns:
    """Values that PTX leaves undefined, such as those of memory that was never written.

    To read one is harmless. To find whether a result depends on it, the plan is run again with
    other bytes in its place.
    """

    byte: int | None = None
    """What stands for them in this run; None leaves them as they are."""
    sites: frozenset[int] = frozenset()
    """The instructions at which `byte` applies, by their offsets in the module."""
    seen: dict[int, str] = field(default_factory=dict)
    """Each instruction that met one, and an account of the first time."""


@dataclass
class Grid:
    shape: Shape
    memory: Memory
    parameters: Space
    shared: Regions
    shared_addresses: dict[object, int]
    is_lockstep: bool
    unknowns: Unknowns
    deadline: float
    work_limit: int
    stdout: bytearray
    stderr: bytearray
    work: int = 0
    started: int = 0
    """How many clusters have been started or cancelled."""

    @property
    def clusters_left(self) -> int:
        return math.prod(self.shape.clusters) - self.started

    def take_clusters(self, most: int) -> range:
        taken = range(self.started, self.started + min(most, self.clusters_left))
        self.started = taken.stop
        return taken

    def check_limits(self) -> None:
        if self.work > self.work_limit:
            raise NotModelled(
                f"the launch passes the interpreter's limit of {WORK_LIMIT:,} units of work here; "
                "it is too large, or this loop never ends"
            )
        if time.monotonic() > self.deadline:
            raise OutOfTime("the time ran out here")
