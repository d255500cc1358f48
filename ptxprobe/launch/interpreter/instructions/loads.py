"""`ld` and `st`."""

from __future__ import annotations

from typing import NamedTuple

from ptxprobe.launch.interpreter import access
from ptxprobe.launch.interpreter.access import Kind
from ptxprobe.launch.interpreter.actions import (
    Action,
)
from ptxprobe.launch.interpreter.datatypes import (
    dtype_of,
)
from ptxprobe.launch.interpreter.decoding import Op, instruction
from ptxprobe.launch.interpreter.threads import Threads

SCOPES = ("cta", "cluster", "gpu", "sys")
_CACHING = ("ca", "cg", "cs", "lu", "cv", "wb", "wt", "nc", "weak")


class Payload(NamedTuple):
    """What an access moves. A value of 128 bits counts as two of 64."""

    type_name: str
    length: int


def payload_of(op: Op) -> Payload:
    length, type_name = op.vector_length(), op.type()
    return Payload("b64", 2 * length) if type_name == "b128" else Payload(type_name, length)


def _space_and_kind(op: Op, address_at: int) -> tuple[str, Kind]:
    op.ignore_cache_hints()
    op.ignore(*SCOPES, *_CACHING, "mmio")
    space, variable = op.space(), op.operands.variable(op.operand(address_at))
    if space == "param" and variable:  # The arguments of a call are on the stack.
        space = variable.space
    is_strong = op.choice("volatile", "relaxed", "acquire", "release")
    return space, Kind.STRONG if is_strong else Kind.PLAIN


@instruction("ld", "ldu")
def _load(op: Op) -> Action:
    (space, kind), (type_name, length) = _space_and_kind(op, 1), payload_of(op)
    write, address, dtype = op.results(0), op.address(1, space), dtype_of(type_name)

    def run(threads: Threads) -> None:
        write(threads, access.load(threads, space, address(threads), dtype, length, kind=kind))

    return run


@instruction("st")
def _store(op: Op) -> Action:
    releases = "release" in op.modifiers
    (space, kind), payload = _space_and_kind(op, 0), payload_of(op)
    address, read = op.address(0, space), op.sources(1, payload.type_name)
    if len(op.operands.items(op.operand(1))) != payload.length:
        raise op.unknown()

    def run(threads: Threads) -> None:
        if releases:
            threads.wave.clocks.fence(threads.lanes)
        access.store(threads, space, address(threads), read(threads), kind=kind)

    return run
