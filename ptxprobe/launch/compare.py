"""Hold what a launch left in memory against what was expected."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from ptxprobe.launch import arrays
from ptxprobe.launch.arrays import Bits, Contents, Mask
from ptxprobe.launch.elements import Element, show
from ptxprobe.launch.plan import Array, Expectation, Tolerance

_SHOWN = 5


def initial_bytes(buffer: Array, expectations: Iterable[Expectation]) -> bytes:
    """Where the poison itself would pass for a result, an output starts with its sign flipped."""
    bits = arrays.contents(buffer).bits
    for expectation in expectations if buffer.values is None else ():
        part = bits[expectation.start :][: expectation.array.length]
        wanted = arrays.contents(expectation.array)
        passes = _holds(expectation, wanted, part) & ~wanted.is_any
        part[passes] = buffer.element.poison ^ buffer.element.sign_bit
    return bits.tobytes()


def mismatch(expectation: Expectation, memory: bytes | bytearray) -> str | None:
    """The count and the first few of the values that are wrong; None if none is."""
    element = expectation.array.element
    wanted = arrays.contents(expectation.array)
    actual = np.frombuffer(memory, arrays.bits_type(element))
    wrong = np.flatnonzero(~_holds(expectation, wanted, actual))
    if not wrong.size:
        return None
    bounds = expectation.tolerance._asdict().items()
    beyond = " and ".join(f"{kind}={bound}" for kind, bound in bounds if bound is not None)
    lines = [
        f"{wrong.size:,} of {actual.size:,} values of {expectation.buffer} "
        f"{'differs' if wrong.size == 1 else 'differ'}{beyond and ' by more than '}{beyond}"
    ]
    is_any_nan = np.broadcast_to(wanted.is_any_nan, actual.shape)
    for at in wrong[:_SHOWN]:
        expected = "nan" if is_any_nan[at] else show(element, int(wanted.bits[at]))
        lines.append(
            f"  {expectation.buffer}[{expectation.start + at}]: expected {expected}, "
            f"got {show(element, int(actual[at]))}"
            + (", the poison: it was not written" if actual[at] == element.poison else "")
        )
    if wrong.size > _SHOWN:
        lines.append(f"  and {wrong.size - _SHOWN:,} more")
    return "\n".join(lines)


def _holds(expectation: Expectation, wanted: Contents, actual: Bits) -> Mask:
    element = expectation.array.element
    holds: Mask = (actual == wanted.bits) | wanted.is_any
    if expectation.tolerance != Tolerance():
        within = _floats_within if element.is_float else _integers_within
        rest = ~holds
        holds[rest] = within(element, expectation.tolerance, wanted.bits[rest], actual[rest])
    if wanted.is_any_nan.any():
        is_result = arrays.is_nan(element, actual) & (actual != element.poison)
        holds = np.where(wanted.is_any_nan, is_result, holds)
    return holds


def _integers_within(element: Element, tolerance: Tolerance, wanted: Bits, actual: Bits) -> Mask:
    # Unsigned order, and no float, which could not tell large neighbours apart.
    bias = element.sign_bit if element.integers.start else 0
    return _distance(wanted ^ bias, actual ^ bias) <= (tolerance.abs or 0)


def _floats_within(element: Element, tolerance: Tolerance, wanted: Bits, actual: Bits) -> Mask:
    sizes = arrays.magnitudes(element, wanted), arrays.magnitudes(element, actual)
    within = np.zeros(actual.shape, bool)
    with np.errstate(all="ignore"):
        expected = arrays.floats(element, wanted)
        error = abs(arrays.floats(element, actual) - expected)
        if tolerance.abs is not None:
            within |= error <= tolerance.abs
        if tolerance.rel is not None:
            within |= error <= tolerance.rel * abs(expected)
    if tolerance.ulp is not None:
        is_across_zero = (wanted ^ actual) >= element.sign_bit
        within |= np.where(is_across_zero, np.add(*sizes), _distance(*sizes)) <= tolerance.ulp
    are_finite: Mask = np.maximum(*sizes) < element.infinity
    return within & are_finite


def _distance(first: Bits, second: Bits) -> Bits:
    distance: Bits = np.maximum(first, second) - np.minimum(first, second)
    return distance
