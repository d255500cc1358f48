"""The state of the named barriers of blocks, and of the barrier of clusters."""

from __future__ import annotations

import numpy as np

from ptxprobe.launch.interpreter.datatypes import WARP, Array
from ptxprobe.launch.interpreter.threads import Threads
from ptxprobe.launch.interpreter.wave import Wave


class Barrier:
    """One barrier in each team of `width` lanes: in each block, or each cluster.

    A warp has arrived once all of its threads that have not exited have.
    """

    def __init__(self, wave: Wave, name: str, width: int) -> None:
        self._wave, self._name, self._width = wave, name, width
        teams = wave.size // width
        self._arrivals = np.zeros(wave.size, np.int32)
        """Those of each lane that no completion has used up."""
        self._warps_expected = np.zeros(teams, np.int64)
        """Zero stands for all that have not exited."""
        self._gathering, self._completed = wave.clocks.table(teams), wave.clocks.table(teams)
        self._votes: Array | None = None
        self.ayes, self.voters = np.zeros((2, wave.size), np.uint32)
        """For each lane, the true and all predicates of the last `bar.red` that it passed."""

    def arrive(
        self, threads: Threads, counts: Array | None = None, votes: Array | None = None
    ) -> None:
        teams = threads.lanes // self._width
        self._warps_expected[teams] = 0
        if counts is not None:
            is_wrong = (counts % WARP != 0) | (counts == 0)
            threads.forbid(is_wrong, f"gives {self._name} a count that is not a multiple of 32")
            self._warps_expected[teams] = np.where(counts == self._width, 0, counts // WARP)
        if votes is not None:
            if self._votes is None:
                self._votes = np.zeros(self._wave.size, bool)
            self._votes[threads.at] = votes
        self._arrivals[threads.at] += 1
        self._wave.clocks.release(threads.lanes, self._gathering, teams)

    def has_passed(self, threads: Threads) -> Array:
        """Whether the barrier has completed since each thread arrived."""
        while self._arrivals[threads.at].any() and self._complete():
            pass
        has_passed: Array = self._arrivals[threads.at] == 0
        return has_passed

    def leave(self, threads: Threads) -> None:
        self._wave.clocks.acquire(threads.lanes, self._completed, threads.lanes // self._width)

    def describe(self, lane: int) -> str:
        team = lane // self._width
        part = slice(team * self._width, (team + 1) * self._width)
        expected = self._warps_expected[team] * WARP or self._wave.is_live[part].sum()
        arrived = np.count_nonzero(self._arrivals[part])
        return f"{expected} threads at {self._name}, where {arrived} have arrived"

    def _complete(self) -> bool:
        """Complete the barrier once in each team where it is due; whether there was one."""
        shape = (len(self._warps_expected), -1, WARP)
        is_here, is_live = (self._arrivals > 0).reshape(shape), self._wave.is_live.reshape(shape)
        is_not_missed: Array = np.logical_and.reduce(is_here | ~is_live, axis=2)
        has_arrived = is_here.any(axis=2) & is_not_missed
        expected, count = self._warps_expected, has_arrived.sum(axis=1)
        is_due = (count > 0) & np.where(expected, count >= expected, is_not_missed.all(axis=1))
        if not is_due.any():
            return False
        is_counted = (has_arrived.cumsum(axis=1) <= expected[:, None]) | (expected[:, None] == 0)
        passes = is_here & (has_arrived & is_counted & is_due[:, None])[:, :, None]
        self._arrivals -= passes.reshape(-1)
        self._completed[is_due] = self._gathering[is_due]
        if self._votes is not None:
            for tally, flags in (
                (self.voters, passes),
                (self.ayes, passes & self._votes.reshape(shape)),
            ):
                np.copyto(
                    tally.reshape(shape), flags.sum((1, 2), np.uint32, keepdims=True), where=passes
                )
        return True
