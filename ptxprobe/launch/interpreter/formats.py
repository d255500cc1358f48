"""Float formats. A double holds every value of each, so all pass through doubles."""

from __future__ import annotations

import functools
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ptxprobe.launch.interpreter.datatypes import Array, DType, dtype_of

# A magnitude as a whole number, given whether the value is negative.
_ROUNDINGS: dict[str, Callable[[Array, Array], Array]] = {
    "rn": lambda size, _: np.rint(size),
    "rna": lambda size, _: np.floor(size + 0.5),
    "rz": lambda size, _: np.floor(size),
    "rm": lambda size, is_negative: np.where(is_negative, np.ceil(size), np.floor(size)),
    "rp": lambda size, is_negative: np.where(is_negative, np.floor(size), np.ceil(size)),
}


@dataclass(frozen=True)
class FloatFormat:
    """A sign, an exponent and a fraction, with subnormals."""

    name: str
    exponent_bits: int
    fraction_bits: int
    has_infinity: bool = True
    has_nan: bool = True
    padding: int = 0
    """Unused bits below the fraction."""

    @property
    def dtype(self) -> DType:
        return dtype_of(self.name)

    @property
    def sign_bit(self) -> int:
        return 1 << self.exponent_bits + self.fraction_bits

    @property
    def lowest_exponent(self) -> int:
        return 2 - (1 << self.exponent_bits - 1)

    @property
    def largest(self) -> int:
        """The code of the largest finite number."""
        special = 1 << self.fraction_bits if self.has_infinity else self.has_nan
        return self.sign_bit - special - 1

    def decode(self, bits: Array) -> Array:
        """The doubles that `bits` stand for."""
        if self.name in ("f32", "f64"):
            return bits.view(f"f{bits.itemsize}").astype(np.float64, copy=False)
        if self.name == "tf32":
            return F32.decode(bits >> self.padding << self.padding)
        values: Array = self._values[bits & 2 * self.sign_bit - 1]
        return values

    def encode(self, values: Array, rounding: str = "rn", *, saturate: bool = False) -> Array:
        """The bits of doubles, rounded once. `saturate` gives the largest number for infinity."""
        if self.name == "f64":
            return values.view(np.uint64)
        if self.name in ("f16", "f32") and rounding == "rn" and not saturate:
            codes = values.astype(f"f{self.dtype.itemsize}").view(self.dtype)
            codes[np.isnan(values)] = self.sign_bit - 1
            return codes
        is_negative = np.signbit(values)
        size = np.where(np.isfinite(values), np.abs(values), 0)
        exponent = np.frexp(np.maximum(size, 2.0**self.lowest_exponent))[1] - 1
        significand = _ROUNDINGS[rounding](
            np.ldexp(size, self.fraction_bits - exponent), is_negative
        )
        binade = exponent.astype(np.int64) - self.lowest_exponent
        codes = (binade << self.fraction_bits) + significand.astype(np.int64)
        beyond = self.largest + (self.has_infinity and not saturate)
        goes_outward = _ROUNDINGS[rounding](np.array(0.75), is_negative) > 0
        codes = np.minimum(codes, np.where(goes_outward, beyond, self.largest))
        codes = np.where(np.isinf(values), beyond, codes) + is_negative * np.int64(self.sign_bit)
        return (np.where(np.isnan(values), self.sign_bit - 1, codes) << self.padding).astype(
            self.dtype
        )

    def flushed(self, bits: Array) -> Array:
        """With each subnormal made a zero of its sign."""
        exponent_field = self.dtype.type(self.sign_bit - (1 << self.fraction_bits))
        return np.where(bits & exponent_field, bits, bits & self.dtype.type(self.sign_bit))

    @functools.cached_property
    def _values(self) -> Array:
        codes = np.arange(self.sign_bit)
        binade = np.maximum((codes >> self.fraction_bits) - 1, 0)
        significand = (codes - (binade << self.fraction_bits)).astype(np.float64)
        sizes = np.ldexp(significand, binade + self.lowest_exponent - self.fraction_bits)
        sizes[self.largest + 1 :] = np.nan
        if self.has_infinity:
            sizes[self.largest + 1] = np.inf
        return np.concatenate([sizes, -sizes])


class _PowerOfTwo(FloatFormat):
    """`ue8m0`: code N is 2^(N - 127), and 255 is NaN."""

    def decode(self, bits: Array) -> Array:
        return np.where(bits == 255, np.nan, np.ldexp(1.0, bits.astype(np.int32) - 127))

    def encode(self, values: Array, rounding: str = "rz", *, saturate: bool = False) -> Array:
        fraction, exponent = np.frexp(np.clip(np.abs(values), 2.0**-127, 2.0**128))
        codes = exponent + 126 + ((fraction > 0.5) & (rounding == "rp"))
        return np.where(np.isnan(values), 255, np.minimum(codes, 255 - saturate)).astype(np.uint8)


class _Sixtyfourths(FloatFormat):
    """`s2f6`: a signed byte that counts 64ths."""

    def decode(self, bits: Array) -> Array:
        return bits.view(np.int8) / 64

    def encode(self, values: Array, rounding: str = "rn", *, saturate: bool = True) -> Array:
        counts = np.where(np.isnan(values), 127, np.clip(np.rint(values * 64), -128, 127))
        return counts.astype(np.int8).view(np.uint8)


F32 = FloatFormat("f32", 8, 23)
F64 = FloatFormat("f64", 11, 52)
FORMATS = {
    each.name: each
    for each in (
        F64,
        F32,
        FloatFormat("tf32", 8, 10, padding=13),
        FloatFormat("f16", 5, 10),
        FloatFormat("bf16", 8, 7),
        FloatFormat("e5m2", 5, 2),
        FloatFormat("e4m3", 4, 3, has_infinity=False),
        FloatFormat("e3m2", 3, 2, has_infinity=False, has_nan=False),
        FloatFormat("e2m3", 2, 3, has_infinity=False, has_nan=False),
        FloatFormat("e2m1", 2, 1, has_infinity=False, has_nan=False),
        _PowerOfTwo("ue8m0", 8, 0),
        _Sixtyfourths("s2f6", 0, 6),
    )
}
