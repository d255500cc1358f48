"""Asynchronous operations. Each takes effect at once, and is in flight until it is waited for.

To touch its memory or registers in between is a hazard.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from ptxprobe.launch.interpreter.datatypes import Array
from ptxprobe.launch.interpreter.threads import Register, Threads
from ptxprobe.launch.interpreter.wave import Wave

Landing = Callable[[Array, Array | None], None]
"""Takes a mask of the accesses that are over and, if an mbarrier tracks them, their agents."""


class Flight:
    """All that one asynchronous instruction touches."""

    def __init__(self) -> None:
        self._parts: list[tuple[Array, Landing]] = []

    def add(self, lanes: Array, landing: Landing) -> None:
        """`lanes` has the lane of each access."""
        self._parts.append((lanes, landing))

    def hold(self, threads: Threads, registers: Iterable[Register], values: Array | None) -> None:
        """Keep registers from all other use. `values` has a column for each, to write first."""
        file, lanes, held = threads.frame.registers, threads.lanes, tuple(registers)
        for column, register in enumerate(held):
            if values is not None:
                file[register][threads.at] = values[:, column]
            if register not in file.in_flight:
                file.in_flight[register] = np.zeros(threads.wave.size, np.int32)
            file.in_flight[register][threads.at] += 1

        def release(is_over: Array, _: Array | None) -> None:
            over = lanes[is_over]
            for register in held:
                file.in_flight[register][over] -= 1
                if not file.in_flight[register].any():
                    del file.in_flight[register]

        self.add(lanes, release)

    def land(self, wave: Wave, lanes: Array, agents: Array | None = None) -> None:
        """End it for `lanes`, once for each. `agents` has the mbarrier that tells of each."""
        by_lane = np.full(wave.size, -1)
        by_lane[lanes] = 0 if agents is None else agents
        for owners, landing in self._parts:
            found = by_lane[owners]
            if (is_over := found >= 0).any():
                landing(is_over, None if agents is None else found[is_over])


class _Entry(NamedTuple):
    flight: Flight
    lanes: Array
    groups: Array


class Groups:
    """The commit groups of one kind of instruction. Get them with `wave.part(Groups, KIND)`."""

    def __init__(self, wave: Wave, kind: str) -> None:
        self._wave = wave
        self._committed = np.zeros(wave.size, np.int64)
        self._entries: list[_Entry] = []
        wave.at_end.append(self._land_all)

    def begin(self, threads: Threads) -> Flight:
        """A flight in each thread's open group."""
        flight = Flight()
        self._entries.append(_Entry(flight, threads.lanes, self._committed[threads.lanes]))
        return flight

    def commit(self, threads: Threads) -> None:
        self._committed[threads.at] += 1

    def wait(self, threads: Threads, newest: int = 0) -> None:
        """Land all committed groups but the `newest`."""
        self._land(threads, self._committed[threads.at] - newest, None)

    def signal(self, threads: Threads, agents: Array) -> None:
        """Land all that the threads have begun, as seen by whoever waits on their mbarriers."""
        by_lane = np.zeros(self._wave.size, np.int64)
        by_lane[threads.at] = agents
        self._land(threads, self._committed[threads.at] + 1, by_lane)

    def _land(self, threads: Threads, ends: Array, agents: Array | None) -> None:
        end_of = np.zeros(self._wave.size, np.int64)
        end_of[threads.at] = ends
        entries, self._entries = self._entries, []
        for flight, lanes, groups in entries:
            is_over = groups < end_of[lanes]
            if (over := lanes[is_over]).size:
                flight.land(self._wave, over, None if agents is None else agents[over])
            if over.size < lanes.size:
                self._entries.append(_Entry(flight, lanes[~is_over], groups[~is_over]))

    def _land_all(self) -> None:
        for flight, lanes, _ in self._entries:
            flight.land(self._wave, lanes)
