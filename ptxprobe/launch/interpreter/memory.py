"""The bytes of each state space, and which variable or buffer an address belongs to."""

from __future__ import annotations

import bisect
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from ptxprobe.launch.interpreter.datatypes import Array, aligned
from ptxprobe.launch.interpreter.stops import NotModelled

# The upper 32 bits of a generic address in each space. All other addresses are global.
WINDOWS = {"shared::cluster": 0x101, "local": 0x102, "const": 0x103, "param": 0x104}
RANK_SHIFT = 24
"""A shared address has its block's rank in the cluster above this many bits, as on hardware."""
FIRST_ADDRESS = 1024
"""Where each space but the global one begins, so that null is in none."""

# What `Store.marks` says of a byte.
UNWRITTEN, IN_FLIGHT, WRITTEN = 0x00, 0xFE, 0xFF
# What memory holds before it is written: NaN as any float.
JUNK = 0xFF

HEAP_SIZE = 8 << 20

_ROW = 256
_FIRST_GLOBAL = 0x1000 << 32
# So far apart that no 32-bit index leads from one buffer into another.
_GLOBAL_GAP = 1 << 36
_HEAP_GAP = 1 << 20
_HEAP_ALIGNMENT = 16
_FRESH_HEAP_LIMIT = 64 << 20


class Store:
    """Bytes, each with a mark that says whether it has been written."""

    def __init__(self, size: int = 0) -> None:
        self.data = np.full(aligned(size, _ROW), JUNK, np.uint8)
        self.marks = np.zeros(len(self.data), np.uint8)

    def grow(self, size: int) -> None:
        if size > (old := len(self.data)):
            # In place, so that a large buffer is never held twice. No view outlives an access.
            self.data.resize(aligned(size, _ROW), refcheck=False)
            self.marks.resize(len(self.data), refcheck=False)
            self.data[old:] = JUNK


class Region(NamedTuple):
    """A buffer, a variable or a piece of the heap."""

    name: str
    address: int
    size: int
    position: int
    """Where its bytes are in the store."""


class Regions:
    """The regions of a space, by rising address. The gaps between them catch overruns."""

    def __init__(self, first_address: int = FIRST_ADDRESS, gap: int = _ROW) -> None:
        self._next, self._gap = first_address, gap
        self._regions: list[Region] = []
        self._addresses: list[int] = []
        self._table: Array | None = None
        self.extent = 0
        """The bytes of store that they take."""

    def add(
        self, name: str, size: int, alignment: int, position: int | None = None, gap: int = 0
    ) -> Region:
        """A `position` gives the new addresses bytes that an earlier region has given up."""
        address = aligned(self._next, alignment)
        if position is None:
            position = aligned(self.extent, _ROW) + address % _ROW
            self.extent = position + size
        region = Region(name, address, size, position)
        self._next = address + size + (gap or self._gap)
        self._regions.append(region)
        self._addresses.append(address)
        self._table = None
        return region

    def release(self, address: int) -> None:
        """Make the region at `address` one that nothing may touch."""
        at = bisect.bisect_left(self._addresses, address)
        self._regions[at] = self._regions[at]._replace(name="memory that was freed", size=0)
        self._table = None

    def locate(self, addresses: Array, size: int) -> tuple[Array, Array | None]:
        """The position of each access, and which of them lie outside every region, if any do."""
        if not self._regions:
            return addresses, np.ones(len(addresses), bool)
        lowest, highest = int(addresses.min()), int(addresses.max())
        region = self._regions[bisect.bisect_right(self._addresses, lowest) - 1]
        if region.address <= lowest and highest + size <= region.address + region.size:
            return addresses + (region.position - region.address), None
        if self._table is None:
            self._table = np.array([each[1:] for each in self._regions], np.int64).T.copy()
        starts, sizes, positions = self._table
        found = np.searchsorted(starts, addresses, "right") - 1
        offsets = addresses - starts[found]
        is_outside = (found < 0) | (offsets > sizes[found] - size)
        return positions[found] + offsets, is_outside if is_outside.any() else None

    def nearest(self, address: int) -> Region | None:
        """The region that an access at `address` most likely meant."""
        at = bisect.bisect_right(self._addresses, address)
        distances = {
            each: max(each.address - address, address - each.address - each.size)
            for each in self._regions[max(at - 1, 0) : at + 1]
        }
        found = min(distances, key=distances.__getitem__, default=None)
        return found if found and address and distances[found] < _GLOBAL_GAP else None

    def describe(self, address: int) -> str:
        if not (region := self.nearest(address)):
            return f"address {address % (1 << 64):#x}"
        extent = f" ({region.size:,} bytes)" if region.size else ""
        return f"offset {address - region.address:,} of {region.name}{extent}"


class Space:
    """A space of which there is one copy: global, constant, or a launch's parameters."""

    def __init__(self, regions: Regions | None = None) -> None:
        self.regions, self.store = regions or Regions(), Store()

    def allocate(self, name: str, size: int, alignment: int = _ROW) -> Region:
        region = self.regions.add(name, size, alignment)
        self.store.grow(self.regions.extent)
        return region

    def fill(self, region: Region, data: bytes, mark: int = WRITTEN) -> None:
        part = slice(region.position, region.position + len(data))
        self.store.data[part], self.store.marks[part] = np.frombuffer(data, np.uint8), mark

    def upload(self, name: str, data: bytes, alignment: int = _ROW) -> int:
        """Make a region that holds `data`, and give its address."""
        region = self.allocate(name, len(data), alignment)
        self.fill(region, data)
        return region.address

    def read(self, region: Region, offset: int, size: int) -> bytes:
        return self.store.data[region.position + offset :][:size].tobytes()


class Memory:
    """What lasts from one launch to the next."""

    def __init__(self) -> None:
        self.globals = Space(Regions(_FIRST_GLOBAL, _GLOBAL_GAP))
        self.constants = Space()
        self._heap: dict[int, Region] = {}
        self._freed: dict[int, list[int]] = defaultdict(list)
        """Positions in the store, by size. Addresses are never used again, but bytes are."""
        self._heap_used = self._fresh_heap = 0

    def malloc(self, size: int) -> int:
        """An address on the device's heap, or null when that is full."""
        if self._heap_used + aligned(size, _HEAP_ALIGNMENT) > HEAP_SIZE:
            return 0
        position = self._freed[size].pop() if self._freed[size] else None
        self._fresh_heap += aligned(size, _ROW) if position is None else 0
        if self._fresh_heap > _FRESH_HEAP_LIMIT:
            raise NotModelled(
                f"malloc passes the interpreter's limit of {_FRESH_HEAP_LIMIT >> 20} MB"
            )
        region = self.globals.regions.add("memory from malloc", size, _ROW, position, _HEAP_GAP)
        self.globals.store.grow(self.globals.regions.extent)
        self.globals.fill(region, bytes([JUNK]) * size, UNWRITTEN)
        self._heap[region.address] = region
        self._heap_used += aligned(size, _HEAP_ALIGNMENT)
        return region.address

    def free(self, address: int) -> bool:
        """Whether malloc gave this address, and it had not been freed."""
        if region := self._heap.pop(address, None):
            self._heap_used -= aligned(region.size, _HEAP_ALIGNMENT)
            self._freed[region.size].append(region.position)
            self.globals.regions.release(address)
        return region is not None


class Stacks:
    """Local memory: a stack for each lane, which holds `.local` variables and calls' parameters."""

    def __init__(self, lanes: int) -> None:
        self.store, self.stride = Store(), 0
        self.tops = np.full(lanes, FIRST_ADDRESS, np.int64)

    def positions(self, lanes: Array, addresses: Array) -> Array:
        positions: Array = lanes * self.stride + (addresses - FIRST_ADDRESS)
        return positions

    def widen(self, stride: int) -> None:
        lanes, old = len(self.tops), self.store
        self.store = Store(lanes * stride)
        for new, kept in ((self.store.data, old.data), (self.store.marks, old.marks)):
            rows = new[: lanes * stride].reshape(lanes, stride)
            rows[:, : self.stride] = kept[: lanes * self.stride].reshape(lanes, self.stride)
        self.stride = stride
