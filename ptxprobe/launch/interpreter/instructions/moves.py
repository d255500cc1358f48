"""Moving values between registers, and addresses between spaces."""

from __future__ import annotations

import numpy as np

from ptxprobe.launch.interpreter import stack
from ptxprobe.launch.interpreter.actions import (
    Action,
)
from ptxprobe.launch.interpreter.datatypes import (
    dtype_of,
    width_of,
)
from ptxprobe.launch.interpreter.decoding import Op, instruction
from ptxprobe.launch.interpreter.memory import FIRST_ADDRESS, RANK_SHIFT, WINDOWS
from ptxprobe.launch.interpreter.operands import window_of
from ptxprobe.launch.interpreter.threads import Threads


@instruction("mov")
def _move(op: Op) -> Action:
    length, type_name = op.vector_length(), op.type()
    parts, source_parts = (len(op.operands.items(op.operand(at))) for at in (0, 1))
    if parts == source_parts == 1:
        return op.compute(lambda value: value, type_name)
    width = width_of(type_name) * length
    if any(width / count not in (8, 16, 32, 64) for count in (parts, source_parts)):
        raise op.unknown()
    read = op.sources(1, type_name if length > 1 else f"b{width // source_parts}")
    write, part = op.results(0), dtype_of(f"b{width // parts}")
    return lambda threads: write(threads, read(threads).view(part))


@instruction("cvta")
def _convert_address(op: Op) -> Action:
    is_from_generic, space = op.has("to"), op.space()
    variable = op.operands.variable(op.operand(1))
    window, type_name = np.uint64(window_of(variable.space if variable else space)), op.type("u64")
    if not window:
        return op.compute(lambda address: address, type_name)
    if is_from_generic:
        return op.compute(lambda address: address & 0xFFFFFFFF, type_name)
    return op.compute(
        lambda address: address.astype(np.int32).astype(np.uint64) + window, type_name
    )


@instruction("isspacep")
def _is_in_space(op: Op) -> Action:
    space = "param" if op.choice("param", "param::entry") else op.space()
    write, read = op.result(0), op.source(1, "s64")
    # The window of a kernel's parameters lies within the global one.
    others = [window for name, window in WINDOWS.items() if name != "param"]

    def run(threads: Threads) -> None:
        addresses = read(threads)
        if space == "global":
            is_inside = ~np.isin(addresses >> 32, others)
        else:
            is_inside = addresses >> 32 == window_of(space) >> 32
        if space == "shared":
            is_inside &= (addresses & 0xFFFFFFFF) >> RANK_SHIFT == threads.wave.rank(threads.lanes)
        write(threads, is_inside)

    return run


@instruction("alloca")
def _allocate(op: Op) -> Action:
    write, size = op.result(0), op.source(1, op.type("u32", "u64"))
    alignment = max(op.constant(2), 8) if op.count > 2 else 8
    return lambda threads: write(
        threads, stack.push(threads, size(threads).astype(np.int64), alignment)
    )


@instruction("stacksave")
def _save_stack(op: Op) -> Action:
    op.type("u32", "u64")
    write = op.result(0)
    return lambda threads: write(threads, threads.wave.stacks.tops[threads.at])


@instruction("stackrestore")
def _restore_stack(op: Op) -> Action:
    read = op.source(0, op.type("u32", "u64"))

    def run(threads: Threads) -> None:
        tops, saved = threads.wave.stacks.tops, read(threads).astype(np.int64)
        is_wrong = (saved < FIRST_ADDRESS) | (saved > tops[threads.at])
        threads.forbid(is_wrong, "restores a stack pointer that it did not save")
        tops[threads.at] = saved

    return run
