"""`cvt`."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from ptxprobe.launch.interpreter import exact
from ptxprobe.launch.interpreter.actions import (
    Action,
)
from ptxprobe.launch.interpreter.datatypes import (
    Array,
    DType,
    dtype_of,
    is_float,
    unpacked,
    unsigned,
)
from ptxprobe.launch.interpreter.decoding import Op, instruction
from ptxprobe.launch.interpreter.formats import F32, F64, FORMATS, FloatFormat
from ptxprobe.launch.interpreter.instructions.floats import ROUNDINGS, clamped, format_of, numbers
from ptxprobe.launch.interpreter.instructions.integers import saturated

_INTEGERS = tuple(f"{kind}{width}" for kind in "su" for width in (8, 16, 32, 64))
_TO_WHOLE: dict[str, Callable[[Array], Array]] = {
    "rni": np.rint,
    "rzi": np.trunc,
    "rmi": np.floor,
    "rpi": np.ceil,
}


@instruction("cvt")
def _convert(op: Op) -> Action:
    to, source = op.type(), op.type()
    if any(each not in _INTEGERS and unpacked(each)[0] not in FORMATS for each in (to, source)):
        raise op.unknown()
    op.cost = 20 if is_float(to) or is_float(source) else 1
    if is_float(to):
        return _to_float(op, to, source)
    dtype = dtype_of(to)
    if is_float(source):
        return _float_to_integer(op, dtype, format_of(source))
    return op.compute(
        (lambda a: saturated(a, dtype)) if op.has("sat") else (lambda a: a.astype(dtype)), source
    )


def _float_to_integer(op: Op, dtype: DType, source: FloatFormat) -> Action:
    to_whole, flushes = _TO_WHOLE[op.require(*_TO_WHOLE)], op.has("ftz") and source is F32
    op.ignore("sat")  # It always saturates.
    limits = np.iinfo(dtype)
    for_nan = 1 << limits.bits - 1 if source is F64 or limits.bits == 64 else 0

    def compute(bits: Array) -> Array:
        values = to_whole(numbers(bits, source, flushes))
        is_nan, is_large = np.isnan(values), values >= float(limits.max)
        result = np.where(is_nan | is_large, 0, np.maximum(values, float(limits.min))).astype(dtype)
        result[is_large] = limits.max
        unsigned(result)[is_nan] = for_nan
        return result

    return op.compute(compute, source.name)


def _to_float(op: Op, to_type: str, source_type: str) -> Action:
    """A pair comes from a pair, or from two operands of which the first gives the upper half."""
    to, count, source_count = format_of(to_type), unpacked(to_type)[1], unpacked(source_type)[1]
    rounding = op.choice(
        *ROUNDINGS, "rna", *["rs"] * (to_type in ("f16x2", "bf16x2")), default="rn"
    )
    to_whole = _TO_WHOLE.get(op.choice(*_TO_WHOLE))
    flushes, clamp, saturate = op.has("ftz"), op.choice("sat", "relu"), op.has("satfinite")
    if count > 2 or source_count > count:
        raise op.unknown()
    operands = count // source_count

    def values_of(bits: Array) -> Array:
        if not is_float(source_type):
            return exact.from_integers(to, rounding, bits)
        source = format_of(source_type)
        if source.name == "e2m1":
            bits = np.stack([bits & 15, bits >> 4], axis=1).reshape(-1)
        values = numbers(bits, source, flushes and source is F32)
        return to_whole(values) if to_whole else values

    def compute(*given: Array) -> Array:
        pair = np.stack(given[1::-1], axis=1).reshape(-1) if operands == 2 else given[0]
        values = clamped(values_of(pair), clamp)
        if rounding == "rs":
            codes = _stochastic(to, values, given[-1].view(np.uint16), saturate)
        else:
            codes = to.encode(values, rounding, saturate=saturate)
        if to.name == "e2m1":
            codes = codes[::2] | codes[1::2] << 4
        return (to.flushed(codes) if flushes and to is F32 else codes).view(dtype_of(to_type))

    return op.compute(compute, *[source_type] * operands, *["b32"] * (rounding == "rs"))


def _stochastic(to: FloatFormat, values: Array, noise: Array, saturate: bool) -> Array:
    """Away from zero where the random bits, added to the dropped ones, carry out of them."""
    codes = to.encode(values, "rz", saturate=saturate)
    kept, dropped_bits = np.abs(to.decode(codes)), F32.fraction_bits - to.fraction_bits
    exponent = np.frexp(np.maximum(kept, 2.0**to.lowest_exponent))[1] - 1
    dropped = np.ldexp(np.abs(values) - kept, to.fraction_bits - exponent)
    carries = dropped + np.modf(noise / 2**dropped_bits)[0] >= 1
    rounded: Array = codes + (carries & ((codes & to.sign_bit - 1 < to.largest) | (not saturate)))
    return rounded


@instruction("cvt.pack")
def _pack(op: Op) -> Action:
    op.require("sat")
    to = op.type(*(f"{kind}{width}" for kind in "su" for width in (2, 4, 8, 16)))
    op.type("s32")
    width = int(to[1:])
    lowest = -(1 << width - 1) if to[0] == "s" else 0

    def compute(a: Array, b: Array, rest: Array | int = 0) -> Array:
        upper, lower = (
            np.clip(e, lowest, lowest + (1 << width) - 1) % (1 << width) for e in (a, b)
        )
        packed: Array = (rest << width << width) | unsigned(upper << width | lower)
        return packed

    return op.compute(compute, "s32", "s32", *([op.type("b32")] if width < 16 else []))
