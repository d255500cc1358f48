"""Logic, shifts, and fields of bits."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from ptxprobe.launch.interpreter.actions import (
    Action,
)
from ptxprobe.launch.interpreter.datatypes import (
    Array,
    flags_of,
    unsigned,
)
from ptxprobe.launch.interpreter.decoding import Op, instruction
from ptxprobe.launch.interpreter.threads import Threads

_BITS = ("b16", "b32", "b64")
_LOGIC: dict[str, Callable[..., Array]] = {
    "and": np.bitwise_and,
    "or": np.bitwise_or,
    "xor": np.bitwise_xor,
}
# For each mode of `prmt` and each value of its selector, the selector of the default mode.
_PERMUTATIONS = {
    "f4e": (0x3210, 0x4321, 0x5432, 0x6543),
    "b4e": (0x5670, 0x6701, 0x7012, 0x0123),
    "rc8": (0x0000, 0x1111, 0x2222, 0x3333),
    "ecl": (0x3210, 0x3211, 0x3222, 0x3333),
    "ecr": (0x0000, 0x1110, 0x2210, 0x3210),
    "rc16": (0x1010, 0x3232, 0x1010, 0x3232),
}


def _count(counts: Array, like: Array) -> Array:
    """Counts for a shift of `like`. numpy, like PTX, shifts everything out at the full width."""
    limited: Array = np.minimum(counts, 8 * like.itemsize).astype(like.dtype)
    return limited


def _ones(lengths: Array, like: Array) -> Array:
    """Masks of the lowest bits."""
    ones: Array = ~(~np.zeros_like(like) << _count(lengths, like))
    return ones


def _bit_length(values: Array) -> Array:
    wide = unsigned(values).astype(np.uint64)
    high, low = (np.frexp(half.astype(np.float64))[1] for half in (wide >> 32, wide & 0xFFFFFFFF))
    return np.where(high, high + 32, low)


@instruction(*_LOGIC)
def _logic(op: Op) -> Action:
    return op.compute(_LOGIC[op.name], *[op.type("pred", *_BITS)] * 2)


@instruction("not")
def _not(op: Op) -> Action:
    return op.compute(np.invert, op.type("pred", *_BITS))


@instruction("cnot")
def _is_zero(op: Op) -> Action:
    return op.compute(np.logical_not, op.type(*_BITS))


@instruction("lop3")
def _lookup(op: Op) -> Action:
    combine = _LOGIC.get(op.choice("and", "or"))
    readers = [op.source(at, "b32") for at in (1, 2, 3)]
    table, (write, write_predicate) = op.constant(4), op.result_pair(0)
    other = op.source(5, "pred") if combine else None
    op.type("b32")

    def run(threads: Threads) -> None:
        a, b, c = ((~value, value) for value in (read(threads) for read in readers))
        result = np.zeros(threads.size, np.uint32)
        for row in range(8):
            if table >> row & 1:
                result |= a[row >> 2] & b[row >> 1 & 1] & c[row & 1]
        if combine and other:
            write_predicate(threads, combine(result != 0, other(threads)))
        write(threads, result)

    return run


@instruction("shl", "shr")
def _shift(op: Op) -> Action:
    shift = np.left_shift if op.name == "shl" else np.right_shift
    type_name = op.type(*_BITS, "s16", "u16", "s32", "u32", "s64", "u64")
    return op.compute(lambda a, counts: shift(a, _count(counts, a)), type_name, "u32")


@instruction("shf")
def _funnel_shift(op: Op) -> Action:
    is_left, wraps = op.require("l", "r") == "l", op.require("clamp", "wrap") == "wrap"

    def compute(low: Array, high: Array, counts: Array) -> Array:
        both = high.astype(np.uint64) << 32 | low
        counts = counts & 31 if wraps else np.minimum(counts, 32)
        shifted: Array = both << counts >> 32 if is_left else both >> counts
        return shifted.astype(np.uint32)

    return op.compute(compute, *[op.type("b32")] * 3)


@instruction("popc")
def _count_ones(op: Op) -> Action:
    return op.compute(lambda a: flags_of(a).sum(axis=1), op.type("b32", "b64"))


@instruction("clz")
def _count_leading_zeros(op: Op) -> Action:
    return op.compute(lambda a: 8 * a.itemsize - _bit_length(a), op.type("b32", "b64"))


@instruction("brev")
def _reverse(op: Op) -> Action:
    def compute(a: Array) -> Array:
        return np.packbits(flags_of(a)[:, ::-1].reshape(-1), bitorder="little").view(a.dtype)

    return op.compute(compute, op.type("b32", "b64"))


@instruction("bfind")
def _find_highest(op: Op) -> Action:
    gives_shift = op.has("shiftamt")

    def compute(a: Array) -> Array:
        length = _bit_length(np.where(a < 0, ~a, a))
        return np.where(length, 8 * a.itemsize - length if gives_shift else length - 1, -1)

    return op.compute(compute, op.type("s32", "u32", "s64", "u64"))


@instruction("fns")
def _find_nth_set(op: Op) -> Action:
    def compute(masks: Array, bases: Array, offsets: Array) -> Array:
        distances, offsets = np.arange(32) - bases[:, None].astype(np.int64), offsets[:, None]
        is_ahead = np.where(offsets, distances * np.sign(offsets) >= 0, distances == 0)
        counted = flags_of(masks) & is_ahead
        numbers = np.where(
            offsets < 0, counted[:, ::-1].cumsum(axis=1)[:, ::-1], counted.cumsum(axis=1)
        )
        is_found = counted & (numbers == np.maximum(np.abs(offsets), 1))
        return np.where(is_found.any(axis=1), is_found.argmax(axis=1), -1)

    return op.compute(compute, op.type("b32"), "u32", "s32")


@instruction("bfe")
def _extract_field(op: Op) -> Action:
    def compute(a: Array, starts: Array, lengths: Array) -> Array:
        field, lengths = a >> _count(starts & 0xFF, a), lengths & 0xFF
        spare = 8 * a.itemsize - _count(lengths, a)
        extended: Array = field << spare >> spare
        return extended

    return op.compute(compute, op.type("s32", "u32", "s64", "u64"), "u32", "u32")


@instruction("bfi")
def _insert_field(op: Op) -> Action:
    def compute(field: Array, into: Array, starts: Array, lengths: Array) -> Array:
        shifts = _count(starts & 0xFF, into)
        mask = _ones(lengths & 0xFF, into) << shifts
        result: Array = into & ~mask | field << shifts & mask
        return result

    return op.compute(compute, *[op.type("b32", "b64")] * 2, "u32", "u32")


@instruction("szext")
def _extend(op: Op) -> Action:
    wraps = op.require("clamp", "wrap") == "wrap"

    def compute(a: Array, lengths: Array) -> Array:
        spare = 32 - _count(lengths & 31 if wraps else lengths, a)
        extended: Array = a << spare >> spare
        return extended

    return op.compute(compute, op.type("s32", "u32"), "u32")


@instruction("bmsk")
def _mask(op: Op) -> Action:
    wraps = op.require("clamp", "wrap") == "wrap"

    def compute(starts: Array, lengths: Array) -> Array:
        starts, lengths = (starts & 31, lengths & 31) if wraps else (starts, lengths)
        mask: Array = _ones(lengths, starts) << _count(starts, starts)
        return mask

    return op.compute(compute, *[op.type("b32")] * 2)


@instruction("prmt")
def _permute(op: Op) -> Action:
    mode, op.cost = op.choice(*_PERMUTATIONS), 10
    places = np.arange(4, dtype=np.uint32) * 4

    def compute(a: Array, b: Array, selectors: Array) -> Array:
        if mode:
            selectors = np.array(_PERMUTATIONS[mode], np.uint32)[selectors & 3]
        digits, both = selectors[:, None] >> places, b.astype(np.uint64) << 32 | a
        chosen = (both[:, None] >> (digits & 7) * 8).astype(np.int8)
        octets: Array = np.where(digits & 8, chosen >> 7, chosen)
        return octets.view(np.uint32).reshape(-1)

    return op.compute(compute, *[op.type("b32")] * 3)
