"""The state of mbarriers. Get a wave's with `wave.part(Mbarriers)`."""

from __future__ import annotations

import numpy as np

from ptxprobe.launch.interpreter import access
from ptxprobe.launch.interpreter.access import Kind
from ptxprobe.launch.interpreter.datatypes import WARP, Array, first, turns
from ptxprobe.launch.interpreter.flights import Flight
from ptxprobe.launch.interpreter.ordering import MBARRIER_COLUMNS
from ptxprobe.launch.interpreter.stops import Hazard
from ptxprobe.launch.interpreter.threads import Threads
from ptxprobe.launch.interpreter.wave import FailedPoll, Wave

SIZE = 8
COUNT_LIMIT = 1 << 20
_FIELDS = ("is_valid", "layout", "column", "phase", "expected", "pending", "bytes")


class Mbarriers:
    """Each has a slot, which `find` gives for its address. Methods take a slot for each lane."""

    def __init__(self, wave: Wave) -> None:
        self._wave = wave
        self._slot_at = np.zeros(len(wave.shared.data) // SIZE, np.int64)
        self._columns: dict[int, int] = {}
        self.state = np.zeros(1, [(name, np.int64) for name in _FIELDS])
        """By slot. Slot 0 is never valid."""
        self._gathering, self._completed = wave.clocks.table(1), wave.clocks.table(1)

    def initialise(
        self, threads: Threads, space: str, addresses: Array, counts: Array, layout: int
    ) -> None:
        is_wrong = (counts == 0) | (counts >= COUNT_LIMIT)
        threads.forbid(is_wrong, f"gives an mbarrier a count outside 1 to {COUNT_LIMIT - 1:,}")
        cells = self._cells(threads, space, addresses, threads.lanes)
        # As a store, so that a use with no barrier after it shows as a race.
        access.store(threads, space, addresses, counts.astype(np.uint64))
        new = np.unique(cells[self._slot_at[cells] == 0])
        self._slot_at[new] = len(self.state) + np.arange(len(new))
        self.state = np.concatenate([self.state, np.zeros(len(new), self.state.dtype)])
        self._gathering, self._completed = (
            np.concatenate([table, self._wave.clocks.table(len(new))])
            for table in (self._gathering, self._completed)
        )
        slots = self._slot_at[cells]
        offsets = (cells % (self._wave.shared_stride // SIZE)).tolist()
        columns = [self._columns.setdefault(each, len(self._columns)) for each in offsets]
        column = self._wave.clocks.warps + np.array(columns) % MBARRIER_COLUMNS
        for name, value in zip(_FIELDS, (1, layout, column, 0, counts, counts, 0), strict=True):
            self.state[name][slots] = value
        self._gathering[slots] = self._completed[slots] = 0

    def find(
        self, threads: Threads, space: str, addresses: Array, by: Array | None = None
    ) -> Array:
        lanes = threads.lanes if by is None else by
        slots: Array = self._slot_at[self._cells(threads, space, addresses, lanes)]
        if (is_unknown := self.state["is_valid"][slots] == 0).any():
            raise Hazard("uses an mbarrier that is not initialised", int(lanes[first(is_unknown)]))
        access.load(threads, space, addresses, np.uint64, by=by, kind=Kind.STRONG)
        return slots

    def arrive(
        self, lanes: Array, slots: Array, counts: Array | int = 1, expected_bytes: Array | int = 0
    ) -> Array:
        """Expect more bytes, then arrive. Gives each lane's token: the phase and pending count."""
        self._wave.changes += 1
        self._wave.clocks.release(lanes, self._gathering, slots)
        arrivals, sizes = (
            np.zeros(len(slots), np.int64) + each for each in (counts, expected_bytes)
        )
        pending, tokens = self.state["pending"], np.empty(len(slots), np.uint64)
        is_one_phase = (np.bincount(slots, arrivals, len(pending)) <= pending).all()
        for turn in [np.arange(len(slots))] if is_one_phase else turns(slots):
            some = slots[turn]
            tokens[turn] = self.state["phase"][some] << 32 | pending[some]
            np.add.at(self.state["bytes"], some, sizes[turn])
            np.subtract.at(pending, some, arrivals[turn])
            if (is_over := pending[some] < 0).any():
                cause = "arrives at an mbarrier that expects no more arrivals in this phase"
                raise Hazard(cause, int(lanes[turn][first(is_over)]))
            self._advance(some)
        return tokens

    def agents(self, slots: Array) -> Array:
        """What stands for the asynchronous work that each mbarrier tracks, for `Flight.land`."""
        agents: Array = self.state["column"][slots] * WARP
        return agents

    def tell(self, slots: Array) -> None:
        """Whoever waits for the current phase will know of all that has landed under `agents`."""
        self._gathering[slots, self.state["column"][slots]] = self._wave.clocks.now

    def complete(self, flight: Flight, lanes: Array, slots: Array, sizes: Array | int) -> None:
        """Land a copy, and count its bytes. A lane is given once for each block that it reaches."""
        flight.land(self._wave, lanes, self.agents(slots))
        self.tell(slots)
        self.arrive(lanes, slots, 0, -np.asarray(sizes, np.int64))

    def observe(self, threads: Threads, slots: Array, is_complete: Array) -> None:
        """Order the threads whose wait succeeded after the phase, and set the others aside."""
        wave = self._wave
        wave.clocks.acquire(threads.lanes[is_complete], self._completed, slots[is_complete])
        if not is_complete.all():
            at = first(~is_complete)
            phase, pending, size = (
                self.state[name][slots[at]] for name in ("phase", "pending", "bytes")
            )
            state = f"the {pending} arrivals and {size} bytes that end an mbarrier's phase {phase}"
            wave.failed_polls.append(
                FailedPoll(wave.instruction, threads.lanes[~is_complete], state)
            )
            wave.patience = 0

    def _cells(self, threads: Threads, space: str, addresses: Array, lanes: Array) -> Array:
        places = access.locate(threads, space, addresses, SIZE, "uses an mbarrier of", lanes)
        for place in places:
            if place.store is not self._wave.shared:
                raise Hazard("uses an mbarrier outside shared memory", int(place.lanes[0]))
        return places[0].positions // SIZE

    def _advance(self, slots: Array) -> None:
        state = self.state
        done = slots[(state["pending"][slots] == 0) & (state["bytes"][slots] == 0)]
        state["phase"][done] += 1
        state["pending"][done] = state["expected"][done]
        self._completed[done] = self._gathering[done]
