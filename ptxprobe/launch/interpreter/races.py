"""Find races on shared memory, from the last write and two of the last reads of each cell.

A stamp packs an access's time, whether it was strong (atomic or volatile), and its agent: a thread
of the cluster, or the column of an mbarrier. An access in flight has a time that nothing is after.
"""

from __future__ import annotations

import numpy as np

from ptxprobe.launch.interpreter.datatypes import WARP, Array
from ptxprobe.launch.interpreter.memory import WRITTEN, Store
from ptxprobe.launch.interpreter.ordering import Clocks

_STRONG = 1 << 15
_AGENT = _STRONG - 1
_TIME_SHIFT = 16
_IN_FLIGHT = 1 << 60


class Race(Exception):
    """Access number `at` of an instruction conflicts with an earlier access."""

    def __init__(
        self, at: int, verb: str, line: int, other: int | None, is_in_flight: bool
    ) -> None:
        """`other` is the earlier access's lane; None for a copy that an mbarrier tracks."""
        self.at, self.verb, self.line, self.other = at, verb, line, other
        self.is_in_flight = is_in_flight


class Shadow:
    def __init__(self, store: Store, clocks: Clocks, *, is_lockstep: bool) -> None:
        """`is_lockstep`: the target is one whose warps run as one, before sm_70."""
        self._store, self._clocks, self._is_lockstep = store, clocks, is_lockstep
        self._cell = 8
        """The bytes that share a stamp. It shrinks to the smallest access that is made."""
        self._stamps = np.zeros((3, 0), np.int64)

    def stamps(self, lanes: Array, line: int, *, is_strong: bool, is_in_flight: bool) -> Array:
        flags = self._clocks.tick(line) << _TIME_SHIFT | is_strong * _STRONG
        stamps: Array = lanes % self._clocks.cluster_width | flags | is_in_flight * _IN_FLIGHT
        return stamps[:, None]

    def read(self, positions: Array, size: int, lanes: Array, mine: Array) -> None:
        cells = self._cells(positions, size)
        writes, latest, earlier = self._stamps
        self._require_order(writes[cells], lanes, mine, "writes")
        before = latest[cells]
        is_displaced = ((before ^ mine) & (_AGENT | _IN_FLIGHT)) != 0
        earlier[cells[is_displaced]] = before[is_displaced]
        latest[cells] = mine
        if (is_lost := latest[cells] != mine).any():  # Several lanes read one cell.
            earlier[cells[is_lost][::-1]] = np.broadcast_to(mine, cells.shape)[is_lost][::-1]

    def write(
        self, positions: Array, values: Array, lanes: Array, mine: Array, *, is_swap: bool
    ) -> None:
        """Call it before the values are stored. To store what is already there is no race.

        A compare-and-swap leaves no stamp, since its loop begins with a plain load.
        """
        cells = self._cells(positions, values[0].nbytes)
        writes, latest, earlier = self._stamps
        kind = f"u{self._cell}"
        data, new, before = self._store.data.view(kind), values.view(kind), writes[cells]
        was_written = self._store.marks[cells * self._cell] == WRITTEN
        changes = (data[cells] != new) | ~was_written
        self._require_order(before * changes, lanes, mine, "writes")
        if is_swap:
            return
        for reads in (latest, earlier):
            self._require_order(reads[cells] * changes, lanes, mine, "reads")
        flags = int(mine[0, 0])
        writes[cells] = mine
        is_shared = (writes[cells] != mine) & (not flags & _STRONG)
        if is_shared.any():
            data[cells] = new
            if (is_lost := data[cells] != new).any():
                self._raise(np.where(is_lost, writes[cells] & ~_IN_FLIGHT, 0), lanes, "writes")
        if flags & _IN_FLIGHT:
            return
        # Whoever is ordered after any one of several equal writes reads the same value.
        writes[cells[is_shared]] = 0
        if not changes.all():
            writes[cells[~changes]] = (before * self._are_ordered(before, lanes, mine))[~changes]

    def land(self, positions: Array, size: int, mine: Array, agents: Array | None) -> None:
        """Accesses that were in flight are over, as seen by their threads or by `agents`."""
        cells = self._cells(positions, size)
        time = self._clocks.tick(self._line_of(int(mine[0, 0])))
        who = mine & _AGENT if agents is None else agents[:, None]
        landed = np.broadcast_to(who | mine & _STRONG | time << _TIME_SHIFT, cells.shape)
        for stamps in self._stamps:
            is_mine = stamps[cells] == mine
            stamps[cells[is_mine]] = landed[is_mine]

    def _cells(self, positions: Array, size: int) -> Array:
        if not self._stamps.size:
            self._stamps = np.zeros((3, len(self._store.data) // self._cell), np.int64)
        if size < self._cell:
            self._stamps, self._cell = np.repeat(self._stamps, self._cell // size, axis=1), size
        cells: Array = (positions // self._cell)[:, None] + np.arange(size // self._cell)
        return cells

    def _require_order(self, stamps: Array, lanes: Array, mine: Array, verb: str) -> None:
        if stamps.any() and not (are_ordered := self._are_ordered(stamps, lanes, mine)).all():
            self._raise(np.where(are_ordered, 0, stamps), lanes, verb)

    def _are_ordered(self, stamps: Array, lanes: Array, mine: Array) -> Array:
        clocks, lanes = self._clocks, lanes[:, None]
        times, agents = stamps >> _TIME_SHIFT, stamps & _AGENT
        are_ordered: Array = clocks.known[lanes // WARP, agents // WARP] >= times
        if are_ordered.all():
            return are_ordered
        me = mine & _AGENT
        is_mate = (agents // WARP == me // WARP) & (stamps < _IN_FLIGHT)
        mates = lanes - lanes % WARP + agents % WARP
        have_met = np.minimum(clocks.met[lanes], clocks.met[mates]) >= times
        are_ordered |= is_mate & (have_met | (agents == me) | self._is_lockstep)
        are_ordered |= (stamps & mine & _STRONG) != 0
        return are_ordered

    def _raise(self, conflicts: Array, lanes: Array, verb: str) -> None:
        at, cell = np.argwhere(conflicts)[0]
        stamp, width = int(conflicts[at, cell]), self._clocks.cluster_width
        agent = stamp & _AGENT
        other = int(lanes[at]) // width * width + agent if agent < width else None
        raise Race(int(at), verb, self._line_of(stamp), other, stamp >= _IN_FLIGHT)

    def _line_of(self, stamp: int) -> int:
        return self._clocks.lines[(stamp & ~_IN_FLIGHT) >> _TIME_SHIFT]
