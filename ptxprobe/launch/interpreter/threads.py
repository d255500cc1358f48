"""The threads that run an instruction together, and their registers."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ptxprobe.launch.interpreter.datatypes import Array, DType, first
from ptxprobe.launch.interpreter.stops import Hazard
from ptxprobe.launch.interpreter.wave import Wave

if TYPE_CHECKING:
    from ptxprobe.launch.interpreter.routines import Routine

_JUNK = np.array(0xA5A5A5A5A5A5A5A5, np.uint64)


@dataclass(frozen=True, eq=False)
class Register:
    name: str
    dtype: DType
    """Unsigned, or bool for a predicate."""


class Registers(dict[Register, Array]):
    """The values in every lane, for one function at one depth of calls."""

    def __init__(self, wave: Wave, *_: object) -> None:
        self._wave = wave
        self.in_flight: dict[Register, Array] = {}
        """How many asynchronous instructions have yet to write each register, in each lane."""

    def __missing__(self, register: Register) -> Array:
        self._wave.reserve(self._wave.size * register.dtype.itemsize)
        values = self[register] = np.full(self._wave.size, _JUNK.astype(register.dtype))
        return values


class Frame(NamedTuple):
    """A call of a function."""

    routine: Routine
    registers: Registers
    path: tuple[int, ...] = ()
    """Two numbers for each call that led here. Threads with the same path can run together."""
    caller: Frame | None = None
    leave: Callable[[Threads], tuple[Threads, int]] | None = None
    """Hands the results back, and gives the place in the caller. None in a kernel."""


class Threads:
    """Lanes of a wave that stand at one instruction of one call. There is at least one."""

    __slots__ = ("at", "frame", "lanes", "size", "wave")

    def __init__(self, wave: Wave, frame: Frame, lanes: Array) -> None:
        self.wave, self.frame = wave, frame
        self.lanes = lanes
        """In rising order."""
        self.size = len(lanes)
        start, stop = int(lanes[0]), int(lanes[-1]) + 1
        self.at: slice | Array = slice(start, stop) if stop - start == self.size else lanes
        """The fastest index of these lanes."""

    def where(self, mask: Array) -> Threads | None:
        count = np.count_nonzero(mask)
        if count == self.size:
            return self
        return Threads(self.wave, self.frame, self.lanes[mask]) if count else None

    def split(self, keys: Array) -> list[tuple[int, Threads]]:
        """The threads that have each of the keys."""
        if (keys == keys[0]).all():
            return [(int(keys[0]), self)]
        return [
            (key, Threads(self.wave, self.frame, self.lanes[keys == key]))
            for key in sorted(set(keys.tolist()))
        ]

    def within(self, frame: Frame) -> Threads:
        return Threads(self.wave, frame, self.lanes)

    def get(self, register: Register) -> Array:
        """A copy of the register's values."""
        registers = self.frame.registers
        if registers.in_flight:
            self._require_landed(register, "reads")
        values = registers[register][self.at]
        return values if values.base is None else values.copy()

    def set(self, register: Register, values: Array) -> None:
        """Integers are extended by their own sign, or cut."""
        registers = self.frame.registers
        if registers.in_flight:
            self._require_landed(register, "writes")
        registers[register][self.at] = values

    def forbid(self, is_wrong: Array, cause: str, error: str | None = None) -> None:
        """Raise a hazard for the first thread of which `is_wrong` holds."""
        if is_wrong.any():
            raise Hazard(cause, int(self.lanes[first(is_wrong)]), error)

    def undefined(
        self,
        values: Array,
        is_unknown: Array,
        cause: str | Callable[[int], str],
        by: Array | None = None,
    ) -> Array:
        """`values`, of which PTX leaves some undefined. A result that depends on those is a hazard.

        `cause` follows the thread's name, and may be a function of the row. `by` has the lane of
        each row, if the rows are not these threads.
        """
        if not is_unknown.any():
            return values
        unknowns, site = self.wave.grid.unknowns, self.wave.instruction.span.start
        if site not in unknowns.seen:
            row = first(is_unknown)
            lane = int((self.lanes if by is None else by)[row])
            text = cause if isinstance(cause, str) else cause(row)
            unknowns.seen[site] = self.wave.account(text, lane)
        if unknowns.byte is None or site not in unknowns.sites:
            return values
        other = np.full(values.itemsize, unknowns.byte, np.uint8).view(values.dtype)
        return np.where(is_unknown, other, values)

    def _require_landed(self, register: Register, verb: str) -> None:
        if self.wave.instruction.mnemonic == "mov":
            return  # Compilers repack accumulators that are in flight, and ptxas waits for them.
        if (counts := self.frame.registers.in_flight.get(register)) is not None:
            cause = f"{verb} {register.name} before waiting for the asynchronous result in it"
            self.forbid(counts[self.at] > 0, cause)


Reader = Callable[[Threads], Array]
Writer = Callable[[Threads, Array], None]
