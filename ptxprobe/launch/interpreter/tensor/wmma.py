"""`wmma`: a warp loads, multiplies and stores matrices. The ISA leaves their layout open."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ptxprobe.launch.interpreter import access
from ptxprobe.launch.interpreter.actions import Action, together
from ptxprobe.launch.interpreter.datatypes import WARP, Array, dtype_of, is_type
from ptxprobe.launch.interpreter.decoding import Op, instruction
from ptxprobe.launch.interpreter.tensor import fragments
from ptxprobe.launch.interpreter.tensor.fragments import LANE, Layout, fragment, uniform
from ptxprobe.launch.interpreter.tensor.mma import matrix_reader, matrix_writer
from ptxprobe.launch.interpreter.tensor.packing import ACCUMULATORS, ELEMENT_BITS
from ptxprobe.launch.interpreter.tensor.products import Product, take_shape
from ptxprobe.launch.interpreter.threads import Reader, Threads

_SHAPES = {(16, 16, 16), (32, 8, 16), (8, 32, 16), (16, 16, 8), (8, 8, 4), (8, 8, 32), (8, 8, 128)}


@instruction("wmma.mma")
def _multiply(op: Op) -> Action:
    op.require("row", "col")  # The loads have already turned the matrices.
    op.require("row", "col")
    m, n, k = _take_known_shape(op)
    is_half = sum(map(is_type, op.modifiers)) == 2
    result = op.type(*ACCUMULATORS)
    a_type, b_type = ("f16" if is_half else op.type(*ELEMENT_BITS) for _ in "ab")
    layout = fragments.accumulator(m, n)
    readers = (
        matrix_reader(op, 1, _multiplicand(m, k, a_type), a_type),
        matrix_reader(op, 2, _multiplicand(n, k, b_type), b_type),
        matrix_reader(op, 3, layout, op.type(*ACCUMULATORS)),
    )
    write, product = matrix_writer(op, 0, layout, result), Product.take(op, a_type, result)

    def run(threads: Threads) -> None:
        a, b, c = (read(threads) for read in readers)
        write(threads, product.of(threads, a, b, c))

    return together(run)


@instruction("wmma.load")
def _load(op: Op) -> Action:
    matrix, write = _in_memory(op, op.require("a", "b", "c"), address_at=1), op.results(0)

    def run(threads: Threads) -> None:
        lanes = threads.lanes.repeat(matrix.pieces)
        found = access.load(threads, matrix.space, matrix.locate(threads), matrix.piece, by=lanes)
        write(threads, found.reshape(threads.size, -1).view(dtype_of(matrix.register)))

    return together(run)


@instruction("wmma.store.d")
def _store(op: Op) -> Action:
    matrix = _in_memory(op, "d", address_at=0)
    read = fragment(op, 1, 8 * matrix.pieces * matrix.piece.itemsize, matrix.register)

    def run(threads: Threads) -> None:
        values, lanes = (
            read(threads).view(matrix.piece).ravel(),
            threads.lanes.repeat(matrix.pieces),
        )
        access.store(threads, matrix.space, matrix.locate(threads), values, by=lanes)

    return together(run)


class _InMemory(NamedTuple):
    """A matrix that is moved in pieces: elements, or bytes where those are smaller."""

    space: str
    piece: np.dtype[np.generic]
    pieces: int
    """For each thread."""
    register: str
    locate: Reader
    """Gives the address of each piece."""


def _in_memory(op: Op, role: str, address_at: int) -> _InMemory:
    m, n, k = _take_known_shape(op)
    order, space, element = op.require("row", "col"), op.space(), op.type(*ELEMENT_BITS)
    height, width = {"a": (m, k), "b": (n, k)}.get(role, (m, n))
    is_factor, bits = role in "ab", ELEMENT_BITS[element]
    layout = _multiplicand(height, k, element) if is_factor else fragments.accumulator(m, n)
    is_turned = (order == "col") != (role == "b")
    if is_turned and bits < 8:
        raise op.unknown()
    step = max(8 // bits, 1)
    rows, columns = layout.rows[:, ::step], layout.columns[:, ::step]
    lines, places, length = (columns, rows, height) if is_turned else (rows, columns, width)
    read_address = op.address(address_at, space)
    read_stride = op.source(2, "u32") if op.count > 2 else op.operands.reader(length, "u32")

    def locate(threads: Threads) -> Array:
        starts = uniform(threads, read_address(threads), "an address")[:, None, None]
        strides = uniform(threads, read_stride(threads), "a stride")[:, None, None]
        addresses: Array = starts + (lines * strides + places) * bits // 8
        return addresses.ravel()

    piece, register = dtype_of(f"b{max(bits, 8)}"), f"b{max(bits, 32)}"
    return _InMemory(space, piece, lines.shape[1], register, locate)


def _take_known_shape(op: Op) -> tuple[int, int, int]:
    op.ignore("sync", "aligned")
    if (shape := take_shape(op)) not in _SHAPES:
        raise op.unknown()
    return shape


def _multiplicand(height: int, depth: int, element: str) -> Layout:
    """A by rows or B by columns, dealt out in order. An f16 fragment holds several copies."""
    items = 16 if element == "f16" else height * depth // WARP
    return Layout(*np.divmod((LANE * items + np.arange(items)) % (height * depth), depth))
