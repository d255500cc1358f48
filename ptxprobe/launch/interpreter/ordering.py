"""Which accesses to shared memory are known to come before which.

Each access gets a time. A warp's vector clock has, for each warp of its cluster, the time up to
which that warp's accesses are ordered before its own. Asynchronous copies that an mbarrier tracks
have columns of their own, which only a wait on that mbarrier advances. Keeping clocks by warp, not
by thread, can hide a race but never invents one.
"""

from __future__ import annotations

import numpy as np

from ptxprobe.launch.interpreter.datatypes import WARP, Array, run_starts

MBARRIER_COLUMNS = 64


class Clocks:
    def __init__(self, lanes: int, cluster_width: int, *, is_needed: bool) -> None:
        """Without shared memory they are not needed, and cost nothing."""
        self.cluster_width, self._is_needed = cluster_width, is_needed
        self.warps = cluster_width // WARP
        self.lines = [0]
        """The PTX line of the access at each time."""
        self.known = self.table(lanes // WARP)
        self.met = np.zeros(lanes, np.int32)
        """When each lane last met others of its warp."""
        self.fenced = self.table(lanes // cluster_width)
        """What each cluster has released through fences, for flags and locks to pass on."""

    @property
    def now(self) -> int:
        return len(self.lines) - 1

    def tick(self, line: int) -> int:
        self.lines.append(line)
        return self.now

    def table(self, rows: int) -> Array:
        """New clocks, one for each of `rows` barriers."""
        return np.zeros((rows, (self.warps + MBARRIER_COLUMNS) * self._is_needed), np.int32)

    def release(self, lanes: Array, table: Array, rows: Array) -> None:
        """Put all that each lane has done or knows of into its row of `table`."""
        if self._is_needed:
            warps, rows = _distinct(lanes // WARP, rows)
            clocks = self.known[warps]
            clocks[np.arange(len(warps)), warps % self.warps] = self.now
            _merge(table, rows, clocks)

    def acquire(self, lanes: Array, table: Array, rows: Array) -> None:
        """Order each lane after all that is in its row of `table`."""
        if self._is_needed and len(lanes):
            warps, rows = _distinct(lanes // WARP, rows)
            _merge(self.known, warps, table[rows])

    def fence(self, lanes: Array) -> None:
        self.release(lanes, self.fenced, lanes // self.cluster_width)

    def observe_fences(self, lanes: Array) -> None:
        if self._is_needed and self.fenced.any():
            self.acquire(lanes, self.fenced, lanes // self.cluster_width)


def _distinct(warps: Array, rows: Array) -> tuple[Array, Array]:
    is_new = run_starts(warps) | run_starts(rows)
    return warps[is_new], rows[is_new]


def _merge(table: Array, rows: Array, clocks: Array) -> None:
    order = np.argsort(rows, kind="stable")
    starts = np.flatnonzero(run_starts(rows[order]))
    rows, clocks = rows[order[starts]], clocks[order]
    if len(starts) < len(order):
        clocks = np.maximum.reduceat(clocks, starts)
    table[rows] = np.maximum(table[rows], clocks)
