"""Float arithmetic. An approximate instruction gives the nearest value to the true one."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Sequence

import numpy as np

from ptxprobe.launch.interpreter import exact
from ptxprobe.launch.interpreter.actions import (
    Action,
    Run,
)
from ptxprobe.launch.interpreter.datatypes import (
    Array,
    dtype_of,
    unpacked,
)
from ptxprobe.launch.interpreter.decoding import Op, instruction
from ptxprobe.launch.interpreter.formats import F64, FORMATS, FloatFormat
from ptxprobe.launch.interpreter.grid import STEP_COST
from ptxprobe.launch.interpreter.threads import Threads

FLOATS = ("f16", "f16x2", "bf16", "bf16x2", "f32", "f32x2", "f64")
ROUNDINGS = ("rn", "rz", "rm", "rp")

# Each takes the format, the rounding, and this many operands.
_ROUNDED: dict[str, tuple[Callable[..., Array], int]] = {
    "add": (exact.add, 2),
    "sub": (exact.subtract, 2),
    "mul": (exact.multiply, 2),
    "fma": (exact.fused, 3),
    "mad": (exact.fused, 3),
    "div": (exact.divide, 2),
    "sqrt": (exact.square_root, 1),
    "rcp": (lambda to, rounding, a: exact.divide(to, rounding, np.ones_like(a), a), 1),
}
_APPROXIMATE: dict[str, Callable[..., Array]] = {
    "div": lambda a, b: np.where(np.abs(b) > 2.0**126, a * (1 / b * 0), a / b),
    "rcp": np.reciprocal,
    "sqrt": np.sqrt,
    "rsqrt": lambda a: 1 / np.sqrt(a),
    "sin": np.sin,
    "cos": np.cos,
    "lg2": np.log2,
    "ex2": np.exp2,
    "tanh": np.tanh,
}
_CLASSES: dict[str, Callable[[Array, float], Array]] = {
    "finite": lambda size, _: np.isfinite(size),
    "infinite": lambda size, _: np.isinf(size),
    "number": lambda size, _: ~np.isnan(size),
    "notanumber": lambda size, _: np.isnan(size),
    "normal": lambda size, least: np.isfinite(size) & ((size >= least) | (size == 0)),
    "subnormal": lambda size, least: (size > 0) & (size < least),
}
_UPPER_WORD = np.uint64(0xFFFFFFFF << 32)


def format_of(type_name: str) -> FloatFormat:
    return FORMATS[unpacked(type_name)[0]]


def numbers(bits: Array, source: FloatFormat, flushes: bool) -> Array:
    """The values of all elements of a type that may be packed."""
    elements = bits.view(source.dtype)
    return source.decode(source.flushed(elements) if flushes else elements)


def clamped(values: Array, clamp: str) -> Array:
    """After `.sat` or `.relu`."""
    if clamp == "sat":
        return np.where(values > 0, np.minimum(values, 1), 0)
    return np.where(values <= 0, 0, values) if clamp else values


def extreme(name: str, a: Array, b: Array, keeps_nan: bool) -> Array:
    """`min` or `max`, for which -0 is less than +0."""
    is_less = (a < b) | ((a == b) & np.signbit(a))
    chosen = np.where(is_less == (name == "min"), a, b)
    if keeps_nan:
        return np.where(np.isnan(a) | np.isnan(b), np.nan, chosen)
    return np.where(np.isnan(a), b, np.where(np.isnan(b), a, chosen))


def _on_values(op: Op, function: Callable[..., Array], types: Sequence[str], rounding: str) -> Run:
    """The action that applies `function` to doubles. The last type is also the result's."""
    flushes, clamp = op.has("ftz"), op.choice("sat", "relu")
    formats, packed = [format_of(each) for each in types], dtype_of(types[-1])
    to, op.cost = formats[-1], 12 if types[-1] == "f64" or rounding != "rn" else 6

    def compute(*operands: Array) -> Array:
        values = [numbers(*each, flushes) for each in zip(operands, formats, strict=True)]
        bits = to.encode(clamped(function(*values), clamp), rounding)
        return (to.flushed(bits) if flushes else bits).view(packed)

    return op.compute(compute, *types)


@instruction(*_ROUNDED, of_floats=True)
def _arithmetic(op: Op) -> Action:
    if "approx" in op.modifiers:
        return _approximation(op)
    op.ignore(*["full"] * (op.name == "div"))
    (function, count), rounding = _ROUNDED[op.name], op.choice(*ROUNDINGS, default="rn")
    type_name = op.type(*FLOATS)
    narrow = op.choice("f16", "bf16", default=type_name)  # As in add.f32.f16.
    to = format_of(type_name)
    types = [*[narrow] * (count - 1), type_name]
    run = _on_values(op, functools.partial(function, to, rounding), types, rounding)
    if to is not F64 or rounding == "rn":
        return run

    def run_slowly(threads: Threads) -> None:
        """Each thread's rounding is worked out with fractions."""
        threads.wave.grid.work += STEP_COST * 5 * threads.size
        threads.wave.grid.check_limits()
        run(threads)

    return run_slowly


@instruction(*_APPROXIMATE.keys() - _ROUNDED.keys())
def _approximation(op: Op) -> Action:
    op.require("approx")
    if op.name not in _APPROXIMATE:
        raise op.unknown()
    function, type_name = _APPROXIMATE[op.name], op.type(*FLOATS)
    if op.name in ("sin", "cos") and op.has("2pi"):
        return _on_values(op, lambda a: function(np.fmod(a, 1) * math.tau), [type_name], "rn")
    if type_name == "f64" and "ftz" in op.modifiers:  # These use only each double's upper word.
        return _on_values(op, lambda a: _upper_word(function(_upper_word(a))), ["f64"], "rn")
    return _on_values(op, function, [type_name] * (2 if op.name == "div" else 1), "rn")


def _upper_word(values: Array) -> Array:
    return np.where(
        np.isnan(values), values, (values.view(np.uint64) & _UPPER_WORD).view(np.float64)
    )


@instruction("min", "max", of_floats=True)
def _extreme(op: Op) -> Action:
    keeps_nan, of_sizes, xors_signs = op.has("NaN"), op.has("abs"), op.has("xorsign")

    def compute(*values: Array) -> Array:
        candidates = map(np.abs, values) if of_sizes else values
        chosen = functools.reduce(lambda a, b: extreme(op.name, a, b, keeps_nan), candidates)
        if xors_signs:
            return np.where(np.signbit(values[0]) != np.signbit(values[1]), -chosen, chosen)
        return chosen

    return _on_values(op, compute, [op.type(*FLOATS)] * max(op.count - 1, 2), "rn")


@instruction("abs", "neg", of_floats=True)
def _sign(op: Op) -> Action:
    type_name, flushes = op.type(*FLOATS), op.has("ftz")
    to = format_of(type_name)
    sign = to.dtype.type(to.sign_bit)

    def compute(a: Array) -> Array:
        bits = to.flushed(a.view(to.dtype)) if flushes else a.view(to.dtype)
        result: Array = bits & ~sign if op.name == "abs" else bits ^ sign
        return result.view(a.dtype)

    return op.compute(compute, type_name)


@instruction("copysign")
def _copy_sign(op: Op) -> Action:
    to = FORMATS[op.type("f32", "f64")]
    sign = to.dtype.type(to.sign_bit)
    return op.compute(lambda a, b: a & sign | b & ~sign, to.name, to.name)


@instruction("testp")
def _classify(op: Op) -> Action:
    test, source = _CLASSES[op.require(*_CLASSES)], FORMATS[op.type("f32", "f64")]
    least = 2.0**source.lowest_exponent
    return op.compute(lambda a: test(np.abs(source.decode(a)), least), source.name)
