"""Instructions in which the lanes of a warp see each other's values."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence

import numpy as np

from ptxprobe.launch.interpreter.actions import (
    Action,
    Exchange,
)
from ptxprobe.launch.interpreter.datatypes import (
    Array,
    bits_of,
    flags_of,
)
from ptxprobe.launch.interpreter.decoding import Op, instruction
from ptxprobe.launch.interpreter.exchanges import Party, active_mask
from ptxprobe.launch.interpreter.formats import F32
from ptxprobe.launch.interpreter.instructions.atomics import REDUCTIONS
from ptxprobe.launch.interpreter.instructions.floats import extreme
from ptxprobe.launch.interpreter.threads import Reader, Writer

_UNDEFINED = np.uint32(0xFFFFFFFF)
_VOTES: dict[str, Callable[[Array, Array], Array]] = {
    "ballot": lambda ayes, _: ayes,
    "any": lambda ayes, _: ayes != 0,
    "all": lambda ayes, members: ayes == members,
    "uni": lambda ayes, members: (ayes == 0) | (ayes == members),
}


def _exchange(
    op: Op, compute: Callable[..., tuple[Array, ...]], inputs: Sequence[Reader], *outputs: Writer
) -> Exchange:
    """With `.sync`, the last operand is the mask of the lanes that take part."""
    members = op.source(op.count - 1, "b32") if op.has("sync") else None
    return Exchange(op.instruction.opcode, members, compute, tuple(inputs), outputs)


@instruction("shfl")
def _shuffle(op: Op) -> Action:
    mode = op.require("up", "down", "bfly", "idx")

    def compute(party: Party, values: Array, steps: Array, limits: Array) -> tuple[Array, Array]:
        seats, steps, segment = party.seats, steps & 31, limits >> 8 & 31
        bound = seats & segment | limits & 31 & ~segment
        if mode == "idx":
            sources = seats & segment | steps & ~segment
        else:
            sources = {"up": np.subtract, "down": np.add, "bfly": np.bitwise_xor}[mode](
                seats, steps
            )
        is_within = sources >= bound if mode == "up" else sources <= bound
        sources = np.where(is_within, sources, seats)
        is_absent = party.members >> sources & 1 == 0
        found = np.where(is_absent, _UNDEFINED, party.by_warp(values)[party.rows, sources])
        cause = "shuffles from a lane that does not take part"
        return party.threads.undefined(found, is_absent, cause), is_within

    op.type("b32")
    return _exchange(op, compute, [op.source(at, "b32") for at in (1, 2, 3)], *op.result_pair(0))


@instruction("vote")
def _vote(op: Op) -> Action:
    decide = _VOTES[op.require(*_VOTES)]
    op.type("pred", "b32")

    def compute(party: Party, flags: Array) -> tuple[Array]:
        return (decide(party.ballot(flags), party.members),)

    return _exchange(op, compute, [op.source(1, "pred")], op.result(0))


@instruction("match")
def _match(op: Op) -> Action:
    needs_all = op.require("any", "all") == "all"

    def compute(party: Party, values: Array) -> tuple[Array, Array]:
        alike = bits_of(party.by_warp(values)[party.rows] == values[:, None]) & party.members
        are_all_alike = alike == party.members
        return alike * are_all_alike if needs_all else alike, are_all_alike

    return _exchange(op, compute, [op.source(1, op.type("b32", "b64"))], *op.result_pair(0))


@instruction("redux")
def _reduce(op: Op) -> Action:
    name, type_name = op.require(*REDUCTIONS), op.type("s32", "u32", "b32", "f32")
    of_sizes, keeps_nan = op.has("abs"), op.has("NaN")

    def of_integers(party: Party, values: Array) -> tuple[Array]:
        table, is_member = party.by_warp(values)[party.rows], flags_of(party.members)
        neutral = values[:, None] if name in ("min", "max", "and", "or") else values.dtype.type(0)
        return (REDUCTIONS[name].reduce(np.where(is_member, table, neutral), 1, values.dtype),)

    def of_floats(party: Party, bits: Array) -> tuple[Array]:
        values = np.abs(F32.decode(bits)) if of_sizes else F32.decode(bits)
        table = np.where(
            flags_of(party.members), party.by_warp(values)[party.rows], values[:, None]
        )
        return (F32.encode(functools.reduce(lambda a, b: extreme(name, a, b, keeps_nan), table.T)),)

    compute = of_floats if type_name == "f32" else of_integers
    return _exchange(op, compute, [op.source(1, type_name)], op.result(0))


@instruction("elect")
def _elect(op: Op) -> Action:
    def compute(party: Party) -> tuple[Array, Array]:
        leaders = flags_of(party.members).argmax(axis=1)
        return leaders, leaders == party.seats

    return _exchange(op, compute, [], *op.result_pair(0))


@instruction("bar.warp")
def _meet(op: Op) -> Action:
    return _exchange(op, lambda _: (), [])


@instruction("activemask")
def _active_mask(op: Op) -> Action:
    op.type("b32")
    write = op.result(0)
    return lambda threads: write(threads, active_mask(threads))
