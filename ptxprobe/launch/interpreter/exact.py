"""Arithmetic on doubles whose result is rounded just once, to the format that is asked for.

Each function gives a double that `Format.encode` may round again without harm. For f64 that is the
final result. For a narrower format it is the exact result rounded to odd, which keeps the fact that
bits were lost, or a double that is known to round in the same way.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from fractions import Fraction

import numpy as np

from ptxprobe.launch.interpreter.datatypes import Array
from ptxprobe.launch.interpreter.formats import F32, F64, FloatFormat

# Between these, no step of the error-free product and sum overflows or underflows.
_SAFE_SIZES = (2.0**-400, 2.0**400)


def add(to: FloatFormat, rounding: str, a: Array, b: Array) -> Array:
    """For operands no wider than `to`, whose nearest sum survives being rounded twice."""
    total: Array = a + b if rounding == "rn" else _sum(to, rounding, a, b)
    return total


def _sum(to: FloatFormat, rounding: str, a: Array, b: Array) -> Array:
    total, error = _two_sum(a, b)
    if rounding == "rm":  # Only here is x - x a negative zero.
        total = -(-a - b)
    if to is F64:
        error = np.where(np.isinf(total) & np.isfinite(a) & np.isfinite(b), -total, error)
    return _settled(to, rounding, total, error)


def subtract(to: FloatFormat, rounding: str, a: Array, b: Array) -> Array:
    return add(to, rounding, a, -b)


def multiply(to: FloatFormat, rounding: str, a: Array, b: Array) -> Array:
    return _corrected(to, rounding, a * b, lambda near, x, y: x * y - near, a, b)


def divide(to: FloatFormat, rounding: str, a: Array, b: Array) -> Array:
    divisor = np.where(b == 0, np.nan, b)  # Its infinity is exact, not an overflow.
    return _corrected(to, rounding, a / b, lambda near, x, y: x / y - near, a, divisor)


def square_root(to: FloatFormat, rounding: str, a: Array) -> Array:
    return _corrected(to, rounding, np.sqrt(a), lambda near, x: x - near * near, a)


def fused(to: FloatFormat, rounding: str, a: Array, b: Array, c: Array) -> Array:
    """a * b + c."""
    if to is not F64:
        return _sum(to, rounding, a * b, c)
    nearest = _nearest_fused(a, b, c)
    if rounding == "rm":
        nearest = -_nearest_fused(-a, b, -c)
    return _corrected(to, rounding, nearest, lambda near, x, y, z: x * y + z - near, a, b, c)


def from_integers(to: FloatFormat, rounding: str, numbers: Array) -> Array:
    if numbers.itemsize < 8:
        return numbers.astype(np.float64)
    low = numbers & numbers.dtype.type(0xFFFFFFFF)
    return _settled(to, rounding, *_two_sum((numbers - low).astype(float), low.astype(float)))


def _settled(to: FloatFormat, rounding: str, nearest: Array, error: Array) -> Array:
    """The result, given the nearest double and the sign of what that lacks."""
    is_low, is_high = error > 0, error < 0
    if to is not F64:
        moves = (is_low | is_high) & (nearest.view(np.int64) & 1 == 0)
    elif rounding == "rn":
        return nearest
    else:
        moves = {"rp": is_low, "rm": is_high, "rz": np.where(nearest < 0, is_low, is_high)}[
            rounding
        ]
        moves = moves & ((nearest != 0) | (rounding != "rz"))
    if not moves.any():
        return nearest
    return np.where(moves, np.nextafter(nearest, np.copysign(np.inf, error)), nearest)


def _corrected(
    to: FloatFormat, rounding: str, nearest: Array, lack: Callable[..., Fraction], *operands: Array
) -> Array:
    """Round a double in a direction, by finding with fractions which side of the truth it is on."""
    if to is not F64 or rounding == "rn":
        return nearest
    are_finite = np.isfinite(operands).all(axis=0)
    error = np.where(are_finite & np.isinf(nearest), -nearest, 0)
    for at in np.flatnonzero(are_finite & np.isfinite(nearest)):
        lacking = lack(Fraction(nearest[at]), *(Fraction(each[at]) for each in operands))
        error[at] = (lacking > 0) - (lacking < 0)
    return _settled(to, rounding, nearest, error)


def _nearest_fused(a: Array, b: Array, c: Array) -> Array:
    """Boldo and Melquiond's emulation, with fractions for operands outside its range."""
    product, product_error = _two_product(a, b)
    total, total_error = _two_sum(c, product)
    rest = _settled(F32, "rn", *_two_sum(total_error, product_error))  # Rounded to odd.
    are_factors_finite = np.isfinite(a) & np.isfinite(b)
    is_plain = ~are_factors_finite | (a == 0) | (b == 0)
    result = np.where(is_plain, product + c, np.where(np.isfinite(c), total + rest, c))
    sizes = np.abs([a, b, c])
    is_extreme = ((sizes > _SAFE_SIZES[1]) | ((sizes < _SAFE_SIZES[0]) & (sizes > 0))).any(axis=0)
    for at in np.flatnonzero(is_extreme & ~is_plain & np.isfinite(c)):
        truth = Fraction(a[at]) * Fraction(b[at]) + Fraction(c[at])
        try:
            result[at] = float(truth)
        except OverflowError:
            result[at] = math.inf if truth > 0 else -math.inf
    return result


def _two_sum(a: Array, b: Array) -> tuple[Array, Array]:
    """The rounded sum and its exact error. With the larger first, no step overflows alone."""
    total = a + b
    return total, np.where(np.abs(a) >= np.abs(b), b - (total - a), a - (total - b))


def _two_product(a: Array, b: Array) -> tuple[Array, Array]:
    product = a * b
    (a_high, a_low), (b_high, b_low) = _halves(a), _halves(b)
    return product, a_high * b_high - product + a_high * b_low + a_low * b_high + a_low * b_low


def _halves(value: Array) -> tuple[Array, Array]:
    scaled = value * (2.0**27 + 1)
    high = scaled - (scaled - value)
    return high, value - high
