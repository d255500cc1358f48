"""Loads and stores, with every check: bounds, alignment, unwritten bytes and races.

A space is `global`, `const`, `param`, `local`, `shared`, `shared::cluster` or `generic`. Addresses
are int64. There is one for each thread, unless `by` gives the lane that makes each access.
"""

from __future__ import annotations

import enum
from typing import NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from ptxprobe.launch.interpreter import memory
from ptxprobe.launch.interpreter.datatypes import Array, first
from ptxprobe.launch.interpreter.flights import Flight
from ptxprobe.launch.interpreter.grid import STEP_COST
from ptxprobe.launch.interpreter.memory import FIRST_ADDRESS, RANK_SHIFT, WINDOWS, Regions, Store
from ptxprobe.launch.interpreter.races import Race
from ptxprobe.launch.interpreter.stops import Hazard
from ptxprobe.launch.interpreter.threads import Threads
from ptxprobe.launch.interpreter.wave import POLL_COST, Wave

OFFSET_MASK = (1 << RANK_SHIFT) - 1
_LAST_WINDOW = max(WINDOWS.values())
# In plain instructions.
_ACCESS_COST, _RACE_COST = 4, 8


class Kind(enum.Enum):
    PLAIN = enum.auto()
    STRONG = enum.auto()
    """Volatile or atomic. Two of these never race."""
    SWAP = enum.auto()
    """The write of a compare-and-swap."""


class Place(NamedTuple):
    """Accesses that lie in one space."""

    space: str
    rows: slice | Array
    """Which of the instruction's accesses they are."""
    lanes: Array
    addresses: Array
    store: Store
    positions: Array


def load(
    threads: Threads,
    space: str,
    addresses: Array,
    dtype: DTypeLike,
    count: int = 1,
    *,
    by: Array | None = None,
    kind: Kind = Kind.PLAIN,
    flight: Flight | None = None,
) -> Array:
    """A row of `count` values, a power of two, from each address."""
    wave, size = threads.wave, np.dtype(dtype).itemsize * count
    values = np.empty((len(addresses), size), np.uint8)
    for place in locate(threads, space, addresses, size, "reads", by):
        if kind is not Kind.PLAIN:
            wave.patience -= POLL_COST
            wave.clocks.observe_fences(place.lanes)
        if place.store is wave.shared:
            _check_races(wave, place, size, None, kind, flight)
        rows = place.positions // size
        found = place.store.data.reshape(-1, size).take(rows, axis=0)
        marks = place.store.marks.reshape(-1, size).take(rows, axis=0)
        if marks.min() != memory.WRITTEN:
            found = _unwritten(threads, place, found, marks, kind)
        values[place.rows] = found
    return values.view(dtype)


def store(
    threads: Threads,
    space: str,
    addresses: Array,
    values: Array,
    *,
    by: Array | None = None,
    kind: Kind = Kind.PLAIN,
    flight: Flight | None = None,
) -> None:
    """Write a value, or a row of them, at each address."""
    if not len(addresses):
        return
    octets = np.ascontiguousarray(values).reshape(len(addresses), -1).view(np.uint8)
    wave, size = threads.wave, octets.shape[1]
    item = np.dtype(f"u{size}" if size <= 8 else f"V{size}")
    for place in locate(threads, space, addresses, size, "writes", by):
        if place.space in ("const", "param"):
            raise _hazard(wave, place, 0, "writes", size, ", which is read-only")
        rows, data, new = place.positions // size, place.store.data, octets[place.rows]
        if kind is Kind.PLAIN or (data.reshape(-1, size)[rows] != new).any():
            wave.changes += 1
        mark = memory.WRITTEN
        if place.store is wave.shared:
            _check_races(wave, place, size, new, kind, flight)
        elif flight:
            mark = memory.IN_FLIGHT
            _mark_on_landing(flight, place, size)
        data.view(item)[rows] = new.view(item)[:, 0]
        place.store.marks.view(item)[rows] = np.full(size, mark, np.uint8).view(item)


def identities(threads: Threads, space: str, addresses: Array, by: Array | None = None) -> Array:
    """Numbers that are equal just where the addresses mean the same byte."""
    found = np.empty(len(addresses), np.int64)
    for place in locate(threads, space, addresses, 1, "updates", by):
        found[place.rows] = place.positions | WINDOWS.get(place.space, 0) << 40
    return found


def locate(
    threads: Threads, space: str, addresses: Array, size: int, verb: str, by: Array | None = None
) -> list[Place]:
    """Where accesses of `size` bytes lie. Raises a hazard for one out of bounds or misaligned."""
    wave, lanes = threads.wave, threads.lanes if by is None else by
    if not len(addresses):
        return []
    wave.grid.work += _ACCESS_COST * (STEP_COST + len(addresses))
    if space not in ("generic", "global") and int(addresses.max()) >> 32 in WINDOWS.values():
        cause = f"{verb} {space} memory through a generic address, with no cvta.to in between"
        raise Hazard(cause, int(lanes[addresses.argmax()]))
    if space != "generic":
        return [_place(wave, space, slice(None), lanes, addresses, size, verb)]
    windows = addresses >> 32
    if windows.min() > _LAST_WINDOW:
        return [_place(wave, "global", slice(None), lanes, addresses, size, verb)]
    masks = {name: windows == window for name, window in WINDOWS.items()}
    masks["global"] = ~np.logical_or.reduce(list(masks.values()))
    return [
        _place(wave, name, rows, lanes[rows], addresses[rows], size, verb)
        for name, mask in masks.items()
        if (rows := np.flatnonzero(mask)).size
    ]


def require_aligned(threads: Threads, addresses: Array, alignment: int) -> None:
    """For an instruction that needs more alignment than the pieces in which it is done."""
    cause = f"gives an address that is not aligned to {alignment} bytes"
    threads.forbid(addresses % alignment != 0, cause, "CUDA_ERROR_MISALIGNED_ADDRESS")


def describe(wave: Wave, space: str, address: int) -> str:
    if space == "local":
        return f"offset {address - FIRST_ADDRESS:,} of its stack"
    return _regions(wave, space).describe(address & OFFSET_MASK if "shared" in space else address)


def _place(
    wave: Wave,
    space: str,
    rows: slice | Array,
    lanes: Array,
    addresses: Array,
    size: int,
    verb: str,
) -> Place:
    if space != "global":
        addresses = addresses & 0xFFFFFFFF
    is_outside: Array | None
    if space == "local":
        found, positions = wave.stacks.store, wave.stacks.positions(lanes, addresses)
        is_outside = (addresses < FIRST_ADDRESS) | (addresses + size > wave.stacks.tops[lanes])
    elif space.startswith("shared"):
        positions, is_outside = wave.grid.shared.locate(addresses & OFFSET_MASK, size)
        blocks = _blocks(wave, space, lanes, addresses >> RANK_SHIFT, verb)
        found, positions = wave.shared, positions + blocks * wave.shared_stride
    else:
        found = _single(wave, space).store
        positions, is_outside = _regions(wave, space).locate(addresses, size)
    place = Place(space, rows, lanes, addresses, found, positions)
    if is_outside is not None and is_outside.any():
        at = first(is_outside)
        # A GPU lets a short overrun of a buffer pass, so a test cannot expect an error of it.
        is_near = space == "global" and _regions(wave, space).nearest(int(addresses[at]))
        error = None if is_near else "CUDA_ERROR_ILLEGAL_ADDRESS"
        raise _hazard(wave, place, at, verb, size, ", which is out of bounds", error)
    if int(np.bitwise_or.reduce(addresses)) % size:
        at, error = first(addresses % size != 0), "CUDA_ERROR_MISALIGNED_ADDRESS"
        raise _hazard(wave, place, at, verb, size, ", which is misaligned", error)
    return place


def _single(wave: Wave, space: str) -> memory.Space:
    grid = wave.grid
    if space == "param":
        return grid.parameters
    return grid.memory.globals if space == "global" else grid.memory.constants


def _regions(wave: Wave, space: str) -> Regions:
    return wave.grid.shared if "shared" in space else _single(wave, space).regions


def _blocks(wave: Wave, space: str, lanes: Array, ranks: Array, verb: str) -> Array:
    """The block of the wave whose shared memory each access means."""
    own: Array = lanes // wave.block_width
    own_ranks = own % wave.blocks_per_cluster
    if (ranks == own_ranks).all():
        return own
    is_wrong = ranks != own_ranks if space == "shared" else ranks >= wave.blocks_per_cluster
    if is_wrong.any():
        owner = "block" if space == "shared" else "cluster"
        cause = (
            f"{verb} an address outside the shared memory of its {owner}, which is out of bounds"
        )
        raise Hazard(cause, int(lanes[first(is_wrong)]), "CUDA_ERROR_ILLEGAL_ADDRESS")
    blocks: Array = own - own_ranks + ranks
    is_running: Array = np.logical_or.reduce(wave.is_live.reshape(wave.blocks, -1), axis=1)
    if (has_exited := ~is_running[blocks]).any():
        cause = f"{verb} the shared memory of a block that has exited"
        raise Hazard(cause, int(lanes[first(has_exited)]))
    return blocks


def _told(wave: Wave, place: Place, at: int, verb: str, size: int) -> str:
    where = describe(wave, place.space, int(place.addresses[at]))
    return f"{verb} {size} byte{'s' * (size > 1)} at {where}"


def _hazard(
    wave: Wave, place: Place, at: int, verb: str, size: int, why: str, error: str | None = None
) -> Hazard:
    return Hazard(_told(wave, place, at, verb, size) + why, int(place.lanes[at]), error)


def _unwritten(threads: Threads, place: Place, found: Array, marks: Array, kind: Kind) -> Array:
    wave, size = threads.wave, found.shape[1]
    if kind is Kind.PLAIN and (is_early := marks == memory.IN_FLIGHT).any():
        why = " before the wait for the asynchronous copy that writes there"
        raise _hazard(wave, place, first(is_early), "reads", size, why)
    return threads.undefined(
        found,
        marks == memory.UNWRITTEN,
        lambda at: f"{_told(wave, place, at, 'reads', size)}, where nothing was ever written",
        place.lanes,
    )


def _mark_on_landing(flight: Flight, place: Place, size: int) -> None:
    def mark(is_over: Array, _: Array | None) -> None:
        place.store.marks.reshape(-1, size)[place.positions[is_over] // size] = memory.WRITTEN

    flight.add(place.lanes, mark)


def _check_races(
    wave: Wave, place: Place, size: int, written: Array | None, kind: Kind, flight: Flight | None
) -> None:
    shadow, positions, lanes = wave.shadow, place.positions, place.lanes
    wave.grid.work += _RACE_COST * (STEP_COST + len(lanes) * max(size // 2, 2))
    line, is_strong = wave.instruction.span.line, kind is not Kind.PLAIN
    mine = shadow.stamps(lanes, line, is_strong=is_strong, is_in_flight=flight is not None)
    try:
        if written is None:
            shadow.read(positions, size, lanes, mine)
        else:
            shadow.write(positions, written, lanes, mine, is_swap=kind is Kind.SWAP)
    except Race as race:
        verb = "reads" if written is None else "writes"
        raise _hazard(wave, place, race.at, verb, size, conflict(wave, race)) from None
    if flight:
        flight.add(
            lanes, lambda over, agents: shadow.land(positions[over], size, mine[over], agents)
        )


def conflict(wave: Wave, race: Race) -> str:
    """The earlier access of a race, as a phrase that follows the later one."""
    if race.other is None or race.is_in_flight:
        return (
            f" before the wait for the asynchronous instruction at PTX line {race.line}, "
            f"which {race.verb} there"
        )
    return (
        f", in a race with {wave.name_of(race.other)}, which {race.verb} there at PTX line "
        f"{race.line} with no barrier in between"
    )
