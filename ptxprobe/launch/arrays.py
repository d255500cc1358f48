"""The contents that a plan describes, as numpy arrays of bit patterns."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ptxprobe.launch.elements import Element
from ptxprobe.launch.plan import ANY, ANY_NAN, Array, Fill, Iota, Listed, Stored

Bits = NDArray[Any]
Mask = NDArray[np.bool_]


class Contents(NamedTuple):
    bits: Bits
    is_any: Mask | np.bool_ = np.False_
    is_any_nan: Mask | np.bool_ = np.False_


def contents(array: Array) -> Contents:
    element, length, values = array
    match values:
        case Listed(items):
            return _listed(element, items)
        case Fill(item):
            bits, is_any, is_any_nan = _listed(element, (item,))
            return Contents(np.repeat(bits, length), is_any.any(), is_any_nan.any())
        case Iota(start, step) if element.is_float:
            return Contents(_rounded(element, start + np.arange(length) * step))
        case Iota(start, step):
            first, stride = (np.uint64(int(number) % (1 << 64)) for number in (start, step))
            counted = first + np.arange(length, dtype=np.uint64) * stride
            return Contents(counted.astype(bits_type(element)))
        case Stored(path):
            stored = open_stored(element, length, path)
            bits = np.array(stored, stored.dtype.newbyteorder("="), order="C")
            bits = bits.reshape(-1).view(bits_type(element))
            return Contents(bits, is_any_nan=is_nan(element, bits))
    return Contents(np.full(length, element.poison, bits_type(element)))


def open_stored(element: Element, length: int, path: str) -> Bits:
    """Maps the file without reading it. Raises ValueError unless it holds just what is needed."""
    try:
        stored: Bits = np.lib.format.open_memmap(path, mode="r")
    except Exception as error:  # A damaged header surfaces as almost any kind.
        raise ValueError(f"{path} is not a readable .npy file ({error!s:.100})") from None
    # numpy has no bf16, and ml_dtypes saves its own as void.
    kinds = "uV" if element.name == "bf16" else element.name[0]
    if stored.dtype.kind not in kinds or stored.itemsize != element.size:
        raise ValueError(f"{path} holds {stored.dtype}, not {element.name}; save it with astype")
    if stored.size != length:
        raise ValueError(f"wrong number of values: {stored.size} in {path} for {length}")
    return stored


def bits_type(element: Element) -> str:
    return f"u{element.size}"


def magnitudes(element: Element, bits: Bits) -> Bits:
    return bits & element.sign_bit - 1


def is_nan(element: Element, bits: Bits) -> Mask | np.bool_:
    return magnitudes(element, bits) > element.infinity if element.is_float else np.False_


def floats(element: Element, bits: Bits) -> NDArray[np.float64]:
    if element.name == "bf16":
        return (bits.astype(np.uint32) << 16).view(np.float32).astype(np.float64)
    return bits.view(f"f{element.size}").astype(np.float64)


def _listed(element: Element, items: tuple[int, ...]) -> Contents:
    bits = [item if item >= 0 else element.quiet_nan if item == ANY_NAN else 0 for item in items]
    kinds = np.array([min(item, 0) for item in items])
    return Contents(np.array(bits, bits_type(element)), kinds == ANY, kinds == ANY_NAN)


def _rounded(element: Element, values: NDArray[Any]) -> Bits:
    if element.name != "bf16":
        return values.astype(f"f{element.size}").view(bits_type(element))
    # In one step, since going through f32 would round twice.
    unit = np.maximum(np.frexp(values)[1] - 1, element.lowest_exponent) - element.fraction_bits
    exact: Bits = np.ldexp(np.rint(np.ldexp(values, -unit)), unit).astype(np.float32)
    return (exact.view(np.uint32) >> 16).astype(np.uint16)
