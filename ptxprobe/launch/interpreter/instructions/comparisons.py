"""Comparing and selecting."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from ptxprobe.launch.interpreter.actions import (
    Action,
)
from ptxprobe.launch.interpreter.datatypes import (
    Array,
    dtype_of,
    is_float,
    unpacked,
    width_of,
)
from ptxprobe.launch.interpreter.decoding import Op, instruction
from ptxprobe.launch.interpreter.formats import F32
from ptxprobe.launch.interpreter.instructions.floats import format_of, numbers
from ptxprobe.launch.interpreter.threads import Reader, Threads
from ptxprobe.ptx.syntax import Pair

Test = Callable[[Array, Array], Array]

_ORDERED: dict[str, Test] = {
    "eq": np.equal,
    "ne": lambda a, b: (a < b) | (a > b),
    "lt": np.less,
    "le": np.less_equal,
    "gt": np.greater,
    "ge": np.greater_equal,
}
OF_INTEGERS: dict[str, Test] = {
    **_ORDERED,
    "ne": np.not_equal,
    "lo": np.less,
    "ls": np.less_equal,
    "hi": np.greater,
    "hs": np.greater_equal,
}
_OF_FLOATS: dict[str, Test] = {
    **_ORDERED,
    "equ": lambda a, b: ~((a < b) | (a > b)),
    "neu": np.not_equal,
    "ltu": lambda a, b: ~(a >= b),
    "leu": lambda a, b: ~(a > b),
    "gtu": lambda a, b: ~(a <= b),
    "geu": lambda a, b: ~(a < b),
    "num": lambda a, b: ~(np.isnan(a) | np.isnan(b)),
    "nan": lambda a, b: np.isnan(a) | np.isnan(b),
}
_COMBINATIONS: dict[str, Test] = {"and": np.logical_and, "or": np.logical_or, "xor": np.logical_xor}


def _comparison(op: Op, type_name: str) -> Reader:
    """Of operands 1 and 2. A packed type gives each thread's results side by side."""
    left, right = op.source(1, type_name), op.source(2, type_name)
    if not is_float(type_name):
        test = OF_INTEGERS[op.require(*OF_INTEGERS)]
        if unpacked(type_name)[1] > 1:
            raise op.unknown()
        return lambda threads: test(left(threads), right(threads))
    test, how = _OF_FLOATS[op.require(*_OF_FLOATS)], (format_of(type_name), op.has("ftz"))
    return lambda threads: test(numbers(left(threads), *how), numbers(right(threads), *how))


def _combination(op: Op) -> Callable[[Threads, Array], Array]:
    """With the predicate that is operand 3, if there is one."""
    if not (combine := _COMBINATIONS.get(op.choice(*_COMBINATIONS))):
        return lambda _, flags: flags
    other = op.source(3, "pred")
    return lambda threads, flags: combine(flags, other(threads).repeat(len(flags) // threads.size))


@instruction("setp")
def _set_predicates(op: Op) -> Action:
    type_name = op.type()
    compare, combine = _comparison(op, type_name), _combination(op)
    write, write_second = op.result_pair(0)
    is_packed = unpacked(type_name)[1] > 1
    if not is_packed and not isinstance(op.operand(0), Pair):
        return lambda threads: write(threads, combine(threads, compare(threads)))

    def run(threads: Threads) -> None:
        flags = compare(threads)
        both = (flags[::2], flags[1::2]) if is_packed else (flags, ~flags)
        one, other = (combine(threads, each) for each in both)
        write(threads, one)
        write_second(threads, other)

    return run


@instruction("set")
def _set(op: Op) -> Action:
    result_type, type_name = op.type(), op.type()
    compare, combine, write = _comparison(op, type_name), _combination(op), op.result(0)
    if is_float(result_type):
        true = format_of(result_type).encode(np.ones(1))
    else:
        true = ~np.zeros(1, f"u{width_of(result_type) // 8 // unpacked(type_name)[1]}")
    packed = dtype_of(result_type)
    return lambda threads: write(threads, (combine(threads, compare(threads)) * true).view(packed))


@instruction("selp")
def _select(op: Op) -> Action:
    def compute(a: Array, b: Array, holds: Array) -> Array:
        return np.where(holds, a, b)

    return op.compute(compute, *[op.type()] * 2, "pred")


@instruction("slct")
def _select_by_sign(op: Op) -> Action:
    type_name, sign_type, flushes = op.type(), op.type("s32", "f32"), op.has("ftz")

    def compute(a: Array, b: Array, signs: Array) -> Array:
        return np.where((numbers(signs, F32, flushes) if sign_type == "f32" else signs) >= 0, a, b)

    return op.compute(compute, type_name, type_name, sign_type)
