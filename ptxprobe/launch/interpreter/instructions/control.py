"""Branches, and the ways in which a thread ends."""

from __future__ import annotations

import numpy as np

from ptxprobe.launch.interpreter.actions import (
    Action,
    Branch,
)
from ptxprobe.launch.interpreter.decoding import Op, instruction
from ptxprobe.launch.interpreter.stops import InvalidPtx, Trap
from ptxprobe.launch.interpreter.threads import Threads
from ptxprobe.ptx.syntax import Symbol


def _targets(op: Op, at: int) -> list[int]:
    label = op.operand(at)
    if not isinstance(label, Symbol) or not (targets := op.operands.scope.targets(label.name)):
        raise InvalidPtx("the branch's label is not defined")
    return targets


@instruction("bra")
def _branch(op: Op) -> Action:
    op.ignore("uni")
    target = _targets(op, 0)[0]
    return Branch(lambda threads: [(threads, target)])


@instruction("brx.idx")
def _branch_by_index(op: Op) -> Action:
    op.ignore("uni")
    index, targets = op.source(0, "u32"), np.array(_targets(op, 1))

    def go(threads: Threads) -> list[tuple[Threads, int]]:
        indices = index(threads)
        threads.forbid(indices >= len(targets), f"branches past its {len(targets)} targets")
        return [(some, target) for target, some in threads.split(targets[indices])]

    return Branch(go)


@instruction("ret", "exit")
def _return(op: Op) -> Action:
    op.ignore("uni")

    def go(threads: Threads) -> list[tuple[Threads, int]]:
        if op.name == "ret" and threads.frame.leave:
            return [threads.frame.leave(threads)]
        threads.wave.is_live[threads.at] = False
        threads.wave.changes += 1
        return []

    return Branch(go)


@instruction("trap")
def _trap(op: Op) -> Action:
    def run(threads: Threads) -> None:
        raise Trap("traps", int(threads.lanes[0]), "CUDA_ERROR_LAUNCH_FAILED")

    return run
