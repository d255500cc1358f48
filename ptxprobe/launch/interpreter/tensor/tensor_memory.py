"""The tensor memory of each block: 128 rows by 512 columns of 32 bits, allocated by columns.

The ISA calls its rows lanes. An address has the row in its upper half and the column in its lower.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ptxprobe.launch.interpreter.access import conflict
from ptxprobe.launch.interpreter.datatypes import Array, first
from ptxprobe.launch.interpreter.flights import Flight
from ptxprobe.launch.interpreter.memory import Store
from ptxprobe.launch.interpreter.races import Race, Shadow
from ptxprobe.launch.interpreter.stops import Hazard
from ptxprobe.launch.interpreter.threads import Threads
from ptxprobe.launch.interpreter.wave import Wave
from ptxprobe.ptx.syntax import Instruction

ROWS, COLUMNS = 128, 512
# No instruction touches fewer rows of a column, so races are found on a copy this much smaller.
_BAND = 16
_BANDS = ROWS // _BAND
_STAMPED_BYTES = 8
_JUNK = np.uint32(0xFFFFFFFF)


class Area(NamedTuple):
    """The cells that some threads touch. Each array has a first axis for those threads."""

    lanes: Array
    blocks: Array
    rows: Array
    columns: Array

    @classmethod
    def at(cls, lanes: Array, blocks: Array, addresses: Array, rows: Array, columns: Array) -> Area:
        """`rows` and `columns` have two axes, and count from each of the addresses."""
        top, left = np.divmod(addresses.astype(np.int64)[:, None, None], 1 << 16)
        return cls(lanes, *np.broadcast_arrays(blocks[:, None, None], top + rows, left + columns))

    def where(self, mask: Array) -> Area:
        lanes = self.lanes[mask.nonzero()[0]]
        return Area(lanes, *(each[mask][:, None, None] for each in self[1:]))


class _Allocation(NamedTuple):
    width: int
    lane: int
    instruction: Instruction


class TensorMemory:
    """Get it with `wave.part(TensorMemory)`."""

    def __init__(self, wave: Wave) -> None:
        self._wave = wave
        # By columns, so that the pages of those never allocated are never touched.
        self._data = np.zeros((wave.blocks, COLUMNS, ROWS), np.uint32)
        self._is_written = np.zeros(self._data.shape, bool)
        self._is_allocated = np.zeros((wave.blocks, COLUMNS), bool)
        self._allocations: dict[tuple[int, int], _Allocation] = {}
        self.may_allocate = np.ones(wave.blocks, bool)
        bands = Store(wave.blocks * COLUMNS * _BANDS * _STAMPED_BYTES)
        self._shadow = Shadow(bands, wave.clocks, is_lockstep=False)
        wave.at_end.append(self._require_all_freed)

    def free_column(self, lane: int, width: int) -> int | None:
        """The first of `width` free columns of the lane's block, if there are so many."""
        is_taken = self._is_allocated[lane // self._wave.block_width].reshape(-1, width).any(axis=1)
        return None if is_taken.all() else int(is_taken.argmin()) * width

    def allocate(self, lane: int, width: int) -> int:
        block, column = lane // self._wave.block_width, self.free_column(lane, width)
        if not self.may_allocate[block]:
            raise Hazard("allocates tensor memory after its block gave up the right to", lane)
        if column is None:
            raise Hazard("allocates tensor memory that another warp takes at the same time", lane)
        self._allocations[block, column] = _Allocation(width, lane, self._wave.instruction)
        self._is_allocated[block, column : column + width] = True
        self._is_written[block, column : column + width] = False
        self._wave.changes += 1
        return column

    def free(self, lane: int, address: int, width: int) -> None:
        block = lane // self._wave.block_width
        if (found := self._allocations.pop((block, address), None)) is None or found.width != width:
            cause = (
                f"frees {width} columns of tensor memory at {address:#x}, which no allocation gave"
            )
            raise Hazard(cause, lane)
        self._is_allocated[block, address : address + width] = False
        self._wave.changes += 1

    def read(
        self, threads: Threads, area: Area, flight: Flight, *, is_queued: bool = False
    ) -> Array:
        """`is_queued` is for mma and cp, which a pipeline keeps in order among themselves."""
        cells = self._touch(area, "reads", flight, is_queued)
        is_unknown = ~self._is_written.ravel()[cells]
        values = np.where(is_unknown, _JUNK, self._data.ravel()[cells])

        def cause(at: int) -> str:
            return f"reads {_first_cell(area, at, is_unknown)}, where nothing was ever written"

        return threads.undefined(values, is_unknown, cause, area.lanes)

    def write(self, area: Area, values: Array, flight: Flight, *, is_queued: bool = False) -> None:
        if not values.size:
            return
        cells = self._touch(area, "writes", flight, is_queued)
        self._data.ravel()[cells] = values.reshape(cells.shape)
        self._is_written.ravel()[cells] = True
        self._wave.changes += 1

    def _touch(self, area: Area, verb: str, flight: Flight, is_queued: bool) -> Array:
        """Check the access, and give the index of each cell."""
        self._wave.grid.work += area.rows.size
        is_outside = (area.rows >= ROWS) | (area.columns >= COLUMNS)
        is_outside |= ~self._is_allocated[area.blocks, area.columns % COLUMNS]
        if is_outside.any():
            at = first(is_outside)
            cause = f"{verb} {_first_cell(area, at, is_outside)}, which is out of bounds"
            raise Hazard(cause, int(area.lanes[at]))
        self._check_races(area, verb, flight, is_queued)
        cells: Array = (area.blocks * COLUMNS + area.columns) * ROWS + area.rows
        return cells

    def _check_races(self, area: Area, verb: str, flight: Flight, is_queued: bool) -> None:
        bands = (area.blocks * COLUMNS + area.columns) * _BANDS + area.rows // _BAND
        touched = np.unique(bands * self._wave.size + area.lanes[:, None, None])
        bands, lanes = np.divmod(touched, self._wave.size)
        shadow, positions, columns = self._shadow, bands * _STAMPED_BYTES, bands // _BANDS % COLUMNS
        line = self._wave.instruction.span.line
        mine = shadow.stamps(lanes, line, is_strong=is_queued, is_in_flight=True)
        try:
            if verb == "reads":
                shadow.read(positions, _STAMPED_BYTES, lanes, mine)
            else:  # With its lane for a value, no write is the same as another's.
                shadow.write(positions, lanes[:, None], lanes, mine, is_swap=False)
        except Race as race:
            cause = f"{verb} column {columns[race.at]} of tensor memory{conflict(self._wave, race)}"
            raise Hazard(cause, int(lanes[race.at])) from None
        flight.add(
            lanes,
            lambda over, agents: shadow.land(positions[over], _STAMPED_BYTES, mine[over], agents),
        )

    def _require_all_freed(self) -> None:
        for width, lane, instruction in self._allocations.values():
            self._wave.instruction = instruction
            cause = f"allocates {width} columns of tensor memory that are never freed"
            raise Hazard(cause, lane, "CUDA_ERROR_TENSOR_MEMORY_LEAK")


def _first_cell(area: Area, at: int, mask: Array) -> str:
    row, column = (each[at][mask[at]][0] for each in (area.rows, area.columns))
    return f"lane {row}, column {column} of tensor memory"
