"""`ldmatrix`, `stmatrix` and `movmatrix`: small matrices between shared memory and fragments.

A matrix has rows of 16 bytes, and the first lanes of the warp each give the address of one.
"""

from __future__ import annotations

import numpy as np

from ptxprobe.launch.interpreter import access
from ptxprobe.launch.interpreter.actions import Action, together
from ptxprobe.launch.interpreter.datatypes import WARP, Array
from ptxprobe.launch.interpreter.decoding import Op, instruction
from ptxprobe.launch.interpreter.tensor.fragments import GROUP, IN_GROUP, Layout, fragment
from ptxprobe.launch.interpreter.tensor.packing import spread_sixteens
from ptxprobe.launch.interpreter.threads import Threads

_ROW = 16
_BYTE, _TWO_WORDS = np.arange(4), np.arange(8)
_PLAIN = Layout(GROUP, 4 * IN_GROUP + _BYTE)
_TURNED = Layout(2 * IN_GROUP + _BYTE // 2, 2 * GROUP + _BYTE % 2)

# By shape and `.trans`: the row in memory, and the byte in that row, of each byte of a fragment.
_LOADS = {
    ("m8n8", False): _PLAIN,
    ("m8n8", True): _TURNED,
    ("m8n16", False): _PLAIN,
    ("m16n16", True): Layout(4 * IN_GROUP + _TWO_WORDS % 4, GROUP + _TWO_WORDS // 4 * 8),
}
_STORES = {
    ("m8n8", False): _PLAIN,
    ("m8n8", True): _TURNED,
    ("m16n8", True): Layout(2 * IN_GROUP + _BYTE % 2, GROUP + _BYTE // 2 * 8),
}
_PACKED_BITS = {"b6x16_p32": 6, "b4x16_p64": 4}


@instruction("ldmatrix")
def _load(op: Op) -> Action:
    packed_bits = take_packed_bits(op)
    layout, count = _take_layout(op, _LOADS, has_type=not packed_bits)
    space = op.space()
    write, read_address = op.results(0), op.address(1, space)
    height = layout.items * WARP // _ROW

    def run(threads: Threads) -> None:
        addresses, lanes = (
            _of_givers(each, count * height) for each in (read_address(threads), threads.lanes)
        )
        rows = access.load(threads, space, addresses, np.uint8, _ROW, by=lanes)
        if packed_bits:
            rows = spread_sixteens(rows, packed_bits)
        words = layout.deal(rows.reshape(-1, height, _ROW)).view(np.uint32)
        by_warp = words.reshape(-1, count, WARP, words.shape[1]).swapaxes(1, 2)
        write(threads, by_warp.reshape(threads.size, -1))

    return together(run)


@instruction("stmatrix")
def _store(op: Op) -> Action:
    layout, count = _take_layout(op, _STORES)
    space = op.space()
    read_address, read = op.address(0, space), fragment(op, 1, 32 * count)

    def run(threads: Threads) -> None:
        addresses, lanes = (
            _of_givers(each, count * 8) for each in (read_address(threads), threads.lanes)
        )
        words = read(threads).reshape(-1, WARP, count).swapaxes(1, 2).ravel()
        rows = layout.collect(words.view(np.uint8).reshape(-1, 4)).reshape(-1, _ROW)
        access.store(threads, space, addresses, rows, by=lanes)

    return together(run)


@instruction("movmatrix.sync.aligned.m8n8.trans.b16")
def _transpose(op: Op) -> Action:
    def transposed(words: Array) -> Array:
        matrices = _PLAIN.collect(words.view(np.uint8).reshape(-1, 4))
        return _TURNED.deal(matrices).view(np.uint32)[:, 0]

    return together(op.compute(transposed, "b32"))


def take_packed_bits(op: Op) -> int:
    """The bits of the source's elements, if they are to be spread to bytes; otherwise 0."""
    return _PACKED_BITS[op.require(*_PACKED_BITS)] if op.has("b8x16") else 0


def _take_layout(
    op: Op, layouts: dict[tuple[str, bool], Layout], *, has_type: bool = True
) -> tuple[Layout, int]:
    """That of one matrix, and how many there are."""
    op.ignore("sync", "aligned")
    shape, count = op.require(*(name for name, _ in layouts)), int(op.require("x1", "x2", "x4")[1])
    if has_type:
        op.type("b16" if shape == "m8n8" else "b8")
    layout = layouts.get((shape, op.has("trans")))
    if not layout or count * layout.items > _ROW:
        raise op.unknown()
    return layout, count


def _of_givers(values: Array, givers: int) -> Array:
    return values.reshape(-1, WARP)[:, :givers].ravel()
