"""`call`. Arguments and results are copied byte by byte, with their marks."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ptxprobe.launch.interpreter import stack
from ptxprobe.launch.interpreter.actions import (
    Action,
    Branch,
)
from ptxprobe.launch.interpreter.datatypes import (
    Array,
)
from ptxprobe.launch.interpreter.decoding import Op, instruction
from ptxprobe.launch.interpreter.grid import STEP_COST
from ptxprobe.launch.interpreter.instructions.system_calls import SYSTEM_CALLS
from ptxprobe.launch.interpreter.memory import WRITTEN
from ptxprobe.launch.interpreter.routines import Meaning, Placed, Routine
from ptxprobe.launch.interpreter.stops import Hazard, InvalidPtx, NotModelled
from ptxprobe.launch.interpreter.threads import Frame, Reader, Registers, Threads
from ptxprobe.ptx.syntax import Arguments, Operand, Symbol

DEPTH_LIMIT = 1000


class _Parcel(NamedTuple):
    """A value on its way between two functions: a row of bytes for each thread."""

    data: Array
    marks: Array

    @staticmethod
    def of(values: Array) -> _Parcel:
        data = np.ascontiguousarray(values).reshape(len(values), -1).view(np.uint8)
        return _Parcel(data, np.full(data.shape, WRITTEN, np.uint8))


def _fetch(threads: Threads, source: Meaning | Reader) -> _Parcel:
    if isinstance(source, Placed):
        store = threads.wave.stacks.store
        positions = stack.positions_of(threads, source.address, source.size)
        return _Parcel(store.data[positions], store.marks[positions])
    if isinstance(source, tuple):
        return _Parcel.of(np.stack([threads.get(part) for part in source], axis=1))
    return _Parcel.of(source(threads))


def _deliver(threads: Threads, target: Meaning, parcel: _Parcel) -> None:
    size = parcel.data.shape[1]
    if isinstance(target, Placed):
        size = size if target.is_dynamic else min(size, target.size)
        store, positions = (
            threads.wave.stacks.store,
            stack.positions_of(threads, target.address, size),
        )
        store.data[positions], store.marks[positions] = (each[:, :size] for each in parcel)
        return
    wanted = len(target) * target[0].dtype.itemsize
    data = np.zeros((threads.size, wanted), np.uint8)
    data[:, :size] = parcel.data[:, :wanted]
    for register, values in zip(target, data.view(target[0].dtype).T, strict=True):
        threads.set(register, values)


def _meaning(op: Op, operand: Operand) -> Meaning:
    if not (found := isinstance(operand, Symbol) and op.operands.scope.find(operand.name)):
        raise InvalidPtx("a call names a parameter that is not declared")
    if isinstance(found, Placed) and found.space != "local":
        raise NotModelled(f"passing {found.name} straight to a function is not modelled")
    return found


@instruction("call")
def _call(op: Op) -> Action:
    op.ignore("uni")
    operands = [op.operand(at) for at in range(max(op.count, 1))]
    returned = operands.pop(0) if len(operands) > 1 and isinstance(operands[0], Arguments) else None
    given = next((each.items for each in operands[1:] if isinstance(each, Arguments)), ())
    results = (
        [_meaning(op, each) for each in returned.items] if isinstance(returned, Arguments) else []
    )
    arguments = [
        _meaning(op, each) if isinstance(each, Symbol) else op.operands.reader(each, "b64")
        for each in given
    ]
    callee = op.operands.reader(operands[0], "s64")

    def go(threads: Threads) -> Iterator[tuple[Threads, int]]:
        for address, some in threads.split(callee(threads)):
            if not (name := op.module.function_at(address)):
                cause = f"calls address {address % (1 << 64):#x}, where there is no function"
                raise Hazard(cause, int(some.lanes[0]), "CUDA_ERROR_INVALID_PC")
            parcels = [_fetch(some, each) for each in arguments]
            some.wave.grid.work += sum(STEP_COST + each.data.size for each in parcels)
            if routine := op.module.routine(name):
                yield _enter(some, op.index, address, routine, parcels, results), 0
            else:
                _call_system(some, name, parcels, results)
                yield some, op.index + 1

    return Branch(go)


def _enter(
    threads: Threads,
    site: int,
    address: int,
    routine: Routine,
    parcels: Sequence[_Parcel],
    results: Sequence[Meaning],
) -> Threads:
    caller, lane, parameters = threads.frame, int(threads.lanes[0]), routine.parameters
    is_variadic = any(isinstance(each, Placed) and each.is_dynamic for each in parameters)
    fits = len(parameters) - is_variadic <= len(parcels) <= len(parameters)
    if not fits or len(results) > len(routine.results) or routine.function.is_kernel:
        raise Hazard(f"calls {routine.function.name}, which has another signature", lane)
    depth = len(caller.path) // 2 + 1
    if depth > DEPTH_LIMIT:
        cause = (
            f"is {DEPTH_LIMIT:,} calls deep, in a recursion that is endless or overflows the stack"
        )
        raise Hazard(cause, lane)

    def leave(returning: Threads) -> tuple[Threads, int]:
        values = [_fetch(returning, each) for each in routine.results]
        stack.close_frame(returning)
        back = returning.within(caller)
        for target, parcel in zip(results, values, strict=False):
            _deliver(back, target, parcel)
        return back, site + 1

    path = (*caller.path, caller.routine.ranks.of[site], address)
    registers = threads.wave.part(Registers, routine, depth)
    inside = threads.within(Frame(routine, registers, path, caller, leave))
    open_size = parcels[-1].data.shape[1] if is_variadic and parcels else 0
    stack.open_frame(inside, open_size)
    for parameter, parcel in zip(parameters, parcels, strict=False):
        _deliver(inside, parameter, parcel)
    return inside


def _call_system(
    threads: Threads, name: str, parcels: Sequence[_Parcel], results: Sequence[Meaning]
) -> None:
    function, count = SYSTEM_CALLS.get(name, (None, 0))
    if not function or len(parcels) != count or any(e.data.shape[1] not in (4, 8) for e in parcels):
        raise NotModelled(f"{name} is not defined in the module, and is not modelled")
    threads.wave.changes += 1
    threads.wave.grid.work += STEP_COST * threads.size
    threads.wave.grid.check_limits()
    values = (each.data.view(f"i{each.data.shape[1]}")[:, 0].astype(np.int64) for each in parcels)
    result = function(threads, *values)
    for target in results:
        _deliver(threads, target, _Parcel.of(result))
