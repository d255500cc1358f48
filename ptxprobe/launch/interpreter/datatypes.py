"""PTX's types as numpy's, and a few operations on arrays of lanes."""

from __future__ import annotations

import functools
import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
DType = np.dtype[Any]

WARP = 32

_TYPE = re.compile(r"(?:([bsuf]|bf|tf)(\d+)|u?e(\d)m(\d)|s2f6)(?:x([248]))?")


def is_type(name: str) -> bool:
    return name == "pred" or bool(_TYPE.fullmatch(name))


def is_float(name: str) -> bool:
    return name.startswith(("f", "bf", "tf", "e", "ue", "s2f"))


def unpacked(name: str) -> tuple[str, int]:
    """The type and the number of the elements of a type: `f16` and 2 for `f16x2`."""
    element, _, count = name.partition("x")
    return element, int(count or 1)


def width_of(name: str) -> int:
    """The bits that a value of the type takes in a register."""
    element, count = unpacked(name)
    if match := re.fullmatch(r"[a-z]+(\d+)", element):
        return int(match[1]) * count
    return (4 if element == "e2m1" else 8) * count


@functools.cache
def dtype_of(name: str) -> DType:
    """Signed for `s8` to `s64`. Every other type, floats too, is held as its unsigned bits."""
    if name == "pred":
        return np.dtype(bool)
    kind = "i" if name in ("s8", "s16", "s32", "s64") else "u"
    return np.dtype(f"{kind}{max(width_of(name) // 8, 1)}")


def unsigned(values: Array) -> Array:
    return values.view(f"u{values.itemsize}")


def first(mask: Array) -> int:
    """The row of the first true element."""
    return int(np.unravel_index(mask.argmax(), mask.shape)[0])


def bits_of(flags: Array) -> Array:
    """Each 32 booleans as one mask."""
    return np.packbits(flags.reshape(-1), bitorder="little").view(np.uint32)


def flags_of(masks: Array) -> Array:
    """A row of booleans for each mask, with the lowest bit first."""
    octets = np.ascontiguousarray(masks).view(np.uint8)
    return np.unpackbits(octets, bitorder="little").view(bool).reshape(len(masks), -1)


def run_starts(keys: Array) -> Array:
    """Which elements differ from the one before them."""
    starts = np.ones(len(keys), bool)
    np.not_equal(keys[1:], keys[:-1], out=starts[1:])
    return starts


def places_in_runs(starts: Array) -> Array:
    """How far each element is from the start of its run."""
    positions = np.arange(len(starts))
    return positions - np.maximum.accumulate(positions * starts)


def turns(keys: Array) -> list[Array]:
    """Positions, in batches within which no key repeats. Equal keys keep their order."""
    order = np.argsort(keys, kind="stable")
    places = places_in_runs(run_starts(keys[order]))
    return np.split(order[np.argsort(places, kind="stable")], np.bincount(places).cumsum()[:-1])


def aligned(offset: Any, alignment: int) -> Any:
    return -(-offset // alignment) * alignment
