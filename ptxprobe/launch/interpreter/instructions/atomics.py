"""`atom` and `red`. Threads that update one address do so in the order of their lanes."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from ptxprobe.launch.interpreter import access
from ptxprobe.launch.interpreter.access import Kind
from ptxprobe.launch.interpreter.actions import (
    Action,
)
from ptxprobe.launch.interpreter.datatypes import (
    Array,
    is_float,
    places_in_runs,
    run_starts,
    turns,
)
from ptxprobe.launch.interpreter.decoding import Op, instruction
from ptxprobe.launch.interpreter.flights import Flight
from ptxprobe.launch.interpreter.formats import F32, F64, FloatFormat
from ptxprobe.launch.interpreter.grid import STEP_COST
from ptxprobe.launch.interpreter.instructions.floats import extreme, format_of, numbers
from ptxprobe.launch.interpreter.instructions.loads import SCOPES, payload_of
from ptxprobe.launch.interpreter.memory import WINDOWS
from ptxprobe.launch.interpreter.stops import NotModelled
from ptxprobe.launch.interpreter.threads import Threads

Combine = Callable[[Array, Array], Array]

REDUCTIONS: dict[str, np.ufunc] = {
    "add": np.add,
    "min": np.minimum,
    "max": np.maximum,
    "and": np.bitwise_and,
    "or": np.bitwise_or,
    "xor": np.bitwise_xor,
}
_ASSOCIATIVE: dict[str, Combine] = {**REDUCTIONS, "exch": lambda _, new: new}
_OF_INTEGERS: dict[str, Combine] = {
    **_ASSOCIATIVE,
    "inc": lambda old, limit: (old + 1) * (old < limit),
    "dec": lambda old, limit: np.where((old == 0) | (old > limit), limit, old - 1),
}
OPERATIONS = tuple(_OF_INTEGERS)


def reduce(
    threads: Threads,
    space: str,
    addresses: Array,
    values: Array,
    operation: str,
    type_name: str,
    *,
    flushes: bool = False,
    by: Array | None = None,
    flight: Flight | None = None,
) -> Array:
    """Combine a row of `values` with what is at each address. Gives what each access found."""
    old = access.load(
        threads, space, addresses, values.dtype, values.shape[1], by=by, kind=Kind.STRONG
    )
    order, starts = _by_address(threads, space, addresses, by)
    old, values = old[order], values[order]
    if is_float(type_name):
        to = format_of(type_name)
        after = _summed(to, old, values, starts) if operation == "add" else None
        if after is None:
            after = _in_turns(threads, _of_floats(operation, to, flushes), old, values, starts)
    elif operation in _ASSOCIATIVE:
        after = _ASSOCIATIVE[operation](old, _scanned(_ASSOCIATIVE[operation], values, starts))
    else:
        after = _in_turns(threads, _OF_INTEGERS[operation], old, values, starts)
    found, final = np.empty_like(old), np.empty_like(old)
    found[order] = np.where(starts[:, None], old, np.roll(after, 1, axis=0))
    final[order] = after[np.roll(starts, -1)][starts.cumsum() - 1]
    access.store(threads, space, addresses, final, by=by, kind=Kind.STRONG, flight=flight)
    return found


def _by_address(
    threads: Threads, space: str, addresses: Array, by: Array | None
) -> tuple[Array, Array]:
    """An order with the accesses to each address in a run, and where the runs start in it."""
    keys = access.identities(threads, space, addresses, by)
    order = np.argsort(keys, kind="stable")
    threads.wave.grid.work += 5 * STEP_COST + 10 * len(keys)
    return order, run_starts(keys[order])


def _of_floats(operation: str, to: FloatFormat, flushes: bool) -> Combine:
    if operation not in ("add", "min", "max"):
        raise NotModelled(f"an atomic {operation} of floats is not modelled")

    def combine(old: Array, new: Array) -> Array:
        a, b = numbers(old, to, flushes), numbers(new, to, flushes)
        bits = to.encode(a + b if operation == "add" else extreme(operation, a, b, False))
        return (to.flushed(bits) if flushes else bits).view(old.dtype)

    return combine


def _scanned(combine: Combine, values: Array, starts: Array) -> Array:
    """Each value combined with all before it in its run, in steps that double."""
    places, distance = places_in_runs(starts), 1
    while (later := np.flatnonzero(places >= distance)).size:
        values[later] = combine(values[later - distance], values[later])
        distance *= 2
    return values


def _in_turns(
    threads: Threads, combine: Combine, old: Array, values: Array, starts: Array
) -> Array:
    """What memory holds after each access, found one access of each run at a time."""
    after = np.empty_like(old)
    for number, turn in enumerate(turns(starts.cumsum())):
        after[turn] = combine(after[turn - 1] if number else old[turn], values[turn])
        threads.wave.grid.work += STEP_COST
    return after


def _summed(to: FloatFormat, old: Array, values: Array, starts: Array) -> Array | None:
    """As `_in_turns`, for a few long runs of sums. None unless they have only ordinary numbers."""
    firsts = np.flatnonzero(starts)
    if to not in (F32, F64) or len(firsts) ** 2 >= len(starts):
        return None
    kind = f"f{old.itemsize}"
    sums = values.view(kind).copy()
    sums[firsts] += old.view(kind)[firsts]
    for run in np.split(sums, firsts[1:]):
        np.add.accumulate(run, out=run)
    after = sums.view(old.dtype)
    has_subnormals = any((to.flushed(each) != each).any() for each in (old, values, after))
    return None if has_subnormals or np.isnan(sums).any() else after


def _compare_and_swap(
    threads: Threads, space: str, addresses: Array, wanted: Array, new: Array
) -> Array:
    old = access.load(threads, space, addresses, new.dtype, new.shape[1], kind=Kind.STRONG)
    order, starts = _by_address(threads, space, addresses, None)
    run_of = np.empty(threads.size, np.int64)
    run_of[order] = starts.cumsum() - 1
    held, waiting = old[order[starts]], np.arange(threads.size)
    # In each round, the first thread that matches at each address swaps. All before it fail.
    while waiting.size:
        runs = run_of[waiting]
        old[waiting] = held[runs]
        matching = waiting[(old[waiting] == wanted[waiting]).all(axis=1)]
        matching = matching[(new[matching] != wanted[matching]).any(axis=1)]
        winners = np.full(len(held), threads.size)
        np.minimum.at(winners, run_of[matching], matching)
        held[winners < threads.size] = new[winners[winners < threads.size]]
        waiting = waiting[waiting > winners[runs]]
        threads.wave.grid.work += STEP_COST + waiting.size
    access.store(threads, space, addresses, held[run_of], kind=Kind.SWAP)
    return old


@instruction("atom", "red")
def _atomic(op: Op) -> Action:
    op.ignore_cache_hints()
    op.ignore(*SCOPES, "relaxed", "acquire")
    releases, space, keeps_subnormals = op.choice("release", "acq_rel"), op.space(), op.has("noftz")
    operation, (type_name, _) = op.require(*OPERATIONS, "cas"), payload_of(op)
    at = int(op.name == "atom")
    write = op.results(0) if at else None
    address = op.address(at, space)
    readers = [
        op.sources(at + more, type_name) for more in range(1, 3 if operation == "cas" else 2)
    ]

    def run(threads: Threads) -> None:
        if releases:
            threads.wave.clocks.fence(threads.lanes)
        addresses, values = address(threads), [read(threads) for read in readers]
        if operation == "cas":
            found = _compare_and_swap(threads, space, addresses, *values)
        else:
            # Only in global memory does a sum of f32 flush subnormals.
            is_shared = "shared" in space or int(addresses[0]) >> 32 == WINDOWS["shared::cluster"]
            flushes = type_name == "f32" and not keeps_subnormals and not is_shared
            found = reduce(
                threads, space, addresses, values[0], operation, type_name, flushes=flushes
            )
        if write:
            write(threads, found)

    return run
