"""A kernel's theoretical occupancy: how many of an SM's warps it can keep resident. Pure.

ptxas cannot be asked for the size of an SM, so the limits are a table. The tests hold it against
the headers that NVIDIA ships. An SM that is not listed has no occupancy.
"""

from __future__ import annotations

import functools
from typing import NamedTuple

from ptxprobe.values.target import Target

_WARP = 32
_MOST_THREADS = 1024
_REGISTER_UNIT = 256


class Limits(NamedTuple):
    """What one SM holds."""

    warps: int
    blocks: int
    shared_kb: int
    registers: int = 1 << 16
    registers_of_a_block: int = 1 << 16
    partitions: int = 4
    """The registers are split among these, and a warp takes all of its own from one."""


LIMITS = {
    35: Limits(64, 16, 48),
    37: Limits(64, 16, 112, registers=1 << 17),
    50: Limits(64, 32, 64),
    52: Limits(64, 32, 96),
    53: Limits(64, 32, 64, registers_of_a_block=1 << 15),
    60: Limits(64, 32, 64, partitions=2),
    61: Limits(64, 32, 96),
    62: Limits(64, 32, 64, registers_of_a_block=1 << 15),
    70: Limits(64, 32, 96),
    72: Limits(64, 32, 96),
    75: Limits(32, 16, 64),
    80: Limits(64, 32, 164),
    86: Limits(48, 16, 100),
    87: Limits(48, 16, 164),
    88: Limits(48, 16, 100),
    89: Limits(48, 24, 100),
    90: Limits(64, 32, 228),
    100: Limits(64, 32, 228),
    103: Limits(64, 32, 228),
    107: Limits(32, 16, 228),
    110: Limits(48, 24, 228),
    120: Limits(48, 24, 100),
    121: Limits(48, 24, 100),
}


@functools.lru_cache(maxsize=4096)
def occupancy(arch: Target, threads: int, registers: int, shared: int) -> float | None:
    """From 0 to 1, for blocks of `threads` with `shared` bytes each. 0 cannot be launched."""
    number = arch.current_name.number
    if not (limits := LIMITS.get(number)):
        return None
    warps = _round_up(threads, _WARP) // _WARP
    blocks = min(
        limits.blocks,
        limits.warps // warps if threads <= _MOST_THREADS else 0,
        _blocks_by_registers(limits, warps, registers),
        limits.shared_kb * 1024 // max(_allocated_shared(number, shared), 1),
    )
    return round(blocks * warps / limits.warps, 4)


def _blocks_by_registers(limits: Limits, warps: int, registers: int) -> int:
    of_a_warp = _round_up(max(registers, 1) * _WARP, _REGISTER_UNIT)
    # A launch is checked as if its warps filled four partitions evenly.
    if of_a_warp * _round_up(warps, 4) > limits.registers_of_a_block:
        return 0
    return limits.registers // limits.partitions // of_a_warp * limits.partitions // warps


def _allocated_shared(sm: int, shared: int) -> int:
    """From sm_80 on, the driver takes 1 KB of each block's, and the unit is smaller."""
    return _round_up(shared + 1024, 128) if sm >= 80 else _round_up(shared, 256)


def _round_up(number: int, unit: int) -> int:
    return -(-number // unit) * unit
