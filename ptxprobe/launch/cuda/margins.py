"""Known bytes on both sides of a buffer, which show an overrun that the GPU would not report."""

from __future__ import annotations

import hashlib
from functools import lru_cache

# A multiple of 256, so that the buffer stays aligned.
MARGIN_SIZE = 16 << 10
# The bytes that kernels write most often must never be what a margin already holds.
_AWAY_FROM_COMMON = bytes.maketrans(b"\x00\x01\xff", b"\x6b\x6d\x6f")


@lru_cache(maxsize=256)
def margin(buffer: str) -> bytes:
    """The bytes to put beside `buffer`.

    Each buffer has its own, or a copy that ran past two ends would leave no trace.
    """
    return hashlib.shake_128(buffer.encode()).digest(MARGIN_SIZE).translate(_AWAY_FROM_COMMON)


def overrun(buffer: str, before: bytes | bytearray, after: bytes | bytearray) -> str | None:
    """A message that says where the margins have changed; None if they have not."""
    intact = margin(buffer)
    for side, found, outward in (("past the end", after, 1), ("before the start", before, -1)):
        if found != intact:
            pairs = zip(found[::outward], intact[::outward], strict=True)
            changed = [distance for distance, (now, was) in enumerate(pairs, 1) if now != was]
            return f"wrote {side} of {buffer}, {changed[0]} to {changed[-1]} bytes outside it"
    return None
