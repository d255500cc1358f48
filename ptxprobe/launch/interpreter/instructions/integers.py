"""Integer arithmetic."""

from __future__ import annotations

import functools
from collections.abc import Callable

import numpy as np

from ptxprobe.launch.interpreter.actions import (
    Action,
)
from ptxprobe.launch.interpreter.datatypes import (
    Array,
    DType,
    dtype_of,
    flags_of,
    unpacked,
    unsigned,
    width_of,
)
from ptxprobe.launch.interpreter.decoding import Op, instruction
from ptxprobe.launch.interpreter.routines import CARRY
from ptxprobe.launch.interpreter.threads import Threads

_WHOLE = ("s16", "u16", "s32", "u32", "s64", "u64")
_PACKED = ("s16x2", "u16x2", "s8x4", "u8x4")
_OPERATIONS: dict[str, Callable[..., Array]] = {
    "add": np.add,
    "sub": np.subtract,
    "min": np.minimum,
    "max": np.maximum,
    "neg": np.negative,
    "abs": np.abs,
}


def saturated(values: Array, dtype: DType) -> Array:
    """Each value, or the nearest that the type holds."""
    own, other = np.iinfo(values.dtype), np.iinfo(dtype)
    lowest, highest = np.array([max(own.min, other.min), min(own.max, other.max)], values.dtype)
    nearest: Array = np.clip(values, lowest, highest).astype(dtype)
    return nearest


@instruction(*_OPERATIONS)
def _elementwise(op: Op) -> Action:
    if op.name in ("add", "sub") and "cc" in op.modifiers:
        return _with_carry(op)
    operation, type_name = _OPERATIONS[op.name], op.type(*_WHOLE, *_PACKED)
    element = dtype_of(unpacked(type_name)[0])
    saturates, is_relu = element.itemsize < 8 and op.has("sat"), op.has("relu")

    def compute(*operands: Array) -> Array:
        values = [each.view(element) for each in operands]
        if saturates:
            result = saturated(operation(*(each.astype(np.int64) for each in values)), element)
        else:
            result = operation(*values)
        return (np.maximum(result, 0) if is_relu else result).view(operands[0].dtype)

    is_plain = type_name in _WHOLE and not saturates and not is_relu
    count = 1 if op.name in ("neg", "abs") else 2
    return op.compute(operation if is_plain else compute, *[type_name] * count)


def _wide_product(a: Array, b: Array) -> Array:
    product: Array = np.multiply(a, b, dtype=f"{a.dtype.kind}{2 * a.itemsize}")
    return product


def _high_product(a: Array, b: Array) -> Array:
    if a.itemsize < 8:
        return (_wide_product(a, b) >> 8 * a.itemsize).astype(a.dtype)
    (a1, a0), (b1, b0) = ((unsigned(each) >> 32, unsigned(each) & 0xFFFFFFFF) for each in (a, b))
    middle = a1 * b0 + (a0 * b0 >> 32)
    high = (a1 * b1 + (middle >> 32) + (a0 * b1 + (middle & 0xFFFFFFFF) >> 32)).view(a.dtype)
    corrected: Array = high - (a < 0) * b - (b < 0) * a
    return corrected


def _product_of_24(a: Array, b: Array, shift: int) -> Array:
    return (_wide_product(a << 8 >> 8, b << 8 >> 8) >> shift).astype(a.dtype)


_PRODUCTS: dict[str, Callable[[Array, Array], Array]] = {
    "lo": np.multiply,
    "hi": _high_product,
    "wide": _wide_product,
    "24lo": functools.partial(_product_of_24, shift=0),
    "24hi": functools.partial(_product_of_24, shift=16),
}


@instruction("mul", "mad", "mul24", "mad24")
def _multiply(op: Op) -> Action:
    if op.name == "mad" and "cc" in op.modifiers:
        return _with_carry(op)
    part, type_name = op.name[3:] + op.require("lo", "hi", "wide"), op.type(*_WHOLE)
    if part not in _PRODUCTS or (part == "wide" and type_name.endswith("64")):
        raise op.unknown()
    product = _PRODUCTS[part]
    if op.name.startswith("mul"):
        return op.compute(product, type_name, type_name)
    saturates = type_name == "s32" and op.has("sat")

    def multiply_add(a: Array, b: Array, c: Array) -> Array:
        return (
            saturated(product(a, b) + c.astype(np.int64), c.dtype)
            if saturates
            else product(a, b) + c
        )

    addend = f"{type_name[0]}{2 * width_of(type_name)}" if part == "wide" else type_name
    return op.compute(multiply_add, type_name, type_name, addend)


@instruction("addc", "subc", "madc")
def _with_carry(op: Op) -> Action:
    takes_carry, gives_carry = op.name.endswith("c"), op.has("cc")
    product = _PRODUCTS[op.require("lo", "hi")] if op.name.startswith("mad") else None
    type_name, write = op.type("s32", "u32", "s64", "u64"), op.result(0)
    readers = [op.source(at, type_name) for at in range(1, 4 if product else 3)]

    def run(threads: Threads) -> None:
        values = [read(threads) for read in readers]
        a, b = map(unsigned, (product(*values[:2]), values[2]) if product else values)
        carry = threads.get(CARRY) if takes_carry else np.zeros(threads.size, bool)
        if op.name.startswith("sub"):
            result, carry = a - b - carry, (a < b) | ((a == b) & carry)
        else:
            result = a + b + carry
            carry = (result < a) | ((result == a) & carry)
        write(threads, result)
        if gives_carry:
            threads.set(CARRY, carry)

    return run


@instruction("div", "rem")
def _divide(op: Op) -> Action:
    type_name, write = op.type(*_WHOLE), op.result(0)
    dividend, divisor = op.source(1, type_name), op.source(2, type_name)

    def run(threads: Threads) -> None:
        a, b = dividend(threads), divisor(threads)
        size, rest = np.divmod(unsigned(np.abs(a)), unsigned(np.abs(b)))
        size, is_negative = (size, (a < 0) != (b < 0)) if op.name == "div" else (rest, a < 0)
        result = np.where(b == 0, ~np.zeros_like(size), np.where(is_negative, -size, size))
        write(threads, threads.undefined(result, b == 0, "divides by zero"))

    return run


@instruction("sad")
def _sum_of_absolute_difference(op: Op) -> Action:
    types = [op.type(*_WHOLE)] * 3
    return op.compute(lambda a, b, c: c + np.maximum(a, b) - np.minimum(a, b), *types)


@instruction("dp4a", "dp2a")
def _dot_product(op: Op) -> Action:
    count = int(op.name[2])
    start = 2 * (count == 2 and op.require("lo", "hi") == "hi")
    a_kind, b_kind = ("i" if op.type("s32", "u32") == "s32" else "u" for _ in range(2))

    def compute(a: Array, b: Array, c: Array) -> Array:
        left = a.view(f"{a_kind}{4 // count}").reshape(-1, count).astype(np.int64)
        right = b.view(f"{b_kind}1").reshape(-1, 4)[:, start : start + count]
        total: Array = (left * right).sum(axis=1) + c
        return total.astype(np.uint32)

    return op.compute(compute, "b32", "b32", "b32")


@instruction("clmad")
def _carryless_multiply_add(op: Op) -> Action:
    is_high = op.require("lo", "hi") == "hi"
    shifts = np.arange(64, dtype=np.uint64)

    def compute(a: Array, b: Array, c: Array) -> Array:
        terms = a[:, None] >> 1 >> 63 - shifts if is_high else a[:, None] << shifts
        product: Array = np.bitwise_xor.reduce(terms * flags_of(b), axis=1) ^ c
        return product

    return op.compute(compute, *[op.type("u64")] * 3)
