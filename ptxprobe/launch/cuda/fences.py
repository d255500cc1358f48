"""Bytes on both sides of a buffer. The GPU itself says nothing of a short overrun."""

from __future__ import annotations

import hashlib
from functools import lru_cache

# A multiple of 256, so that the buffer stays aligned.
GUARD_SIZE = 16 << 10
# The bytes that kernels write most often must never be what a guard already holds.
_AWAY_FROM_COMMON = bytes.maketrans(b"\x00\x01\xff", b"\x6b\x6d\x6f")


@lru_cache(maxsize=256)
def guard(buffer: str) -> bytes:
    """Each buffer's is its own, or a copy that ran past two ends would leave no trace."""
    return hashlib.shake_128(buffer.encode()).digest(GUARD_SIZE).translate(_AWAY_FROM_COMMON)


def overrun(buffer: str, before: bytes | bytearray, after: bytes | bytearray) -> str | None:
    """Where the guards have changed; None if they have not."""
    intact = guard(buffer)
    for side, found, outward in (("past the end", after, 1), ("before the start", before, -1)):
        if found != intact:
            pairs = zip(found[::outward], intact[::outward], strict=True)
            changed = [distance for distance, (now, was) in enumerate(pairs, 1) if now != was]
            return f"wrote {side} of {buffer}, {changed[0]} to {changed[-1]} bytes outside it"
    return None
