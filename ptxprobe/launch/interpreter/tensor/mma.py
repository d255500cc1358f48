"""`mma`: a warp multiplies matrices that are spread over its registers."""

from __future__ import annotations

import numpy as np

from ptxprobe.launch.interpreter.actions import Action, together
from ptxprobe.launch.interpreter.datatypes import WARP, Array, dtype_of
from ptxprobe.launch.interpreter.decoding import Op, instruction
from ptxprobe.launch.interpreter.tensor import fragments
from ptxprobe.launch.interpreter.tensor.fragments import Layout, fragment
from ptxprobe.launch.interpreter.tensor.packing import ACCUMULATORS, ELEMENT_BITS, Packing, unpack
from ptxprobe.launch.interpreter.tensor.products import (
    Product,
    scaled,
    take_scale_count,
    take_shape,
)
from ptxprobe.launch.interpreter.tensor.sparsity import kept_columns
from ptxprobe.launch.interpreter.threads import Reader, Threads, Writer

_KINDS = {
    "kind::f8f6f4": Packing.BYTES,
    "kind::mxf8f6f4": Packing.BYTES,
    "kind::mxf4": Packing.DENSE,
    "kind::mxf4nvf4": Packing.DENSE,
}


@instruction("mma")
def _mma(op: Op) -> Action:
    op.ignore("sync", "aligned")
    m, n, k = take_shape(op)
    result, a_type, b_type = op.type(*ACCUMULATORS), op.type(*ELEMENT_BITS), op.type(*ELEMENT_BITS)
    addend = op.type(*ACCUMULATORS)
    orders = op.require("row", "col"), op.require("row", "col")
    if (m, n, k, a_type) == (8, 8, 4, "f16"):
        return _four_products(op, orders, addend, result)
    if orders != ("row", "col") or m not in (8, 16) or n != 8:
        raise op.unknown()
    kind, sparse = op.choice(*_KINDS), op.choice("sp", "sp::ordered_metadata")
    packing, given = _KINDS.get(kind, Packing.DENSE), k // 2 if sparse else k
    read_a = multiplicand_reader(op, 1, (m, given), a_type, packing)
    read_b = multiplicand_reader(op, 2, (n, k), b_type, packing)
    layout = fragments.accumulator(m, n)
    read_c, write = matrix_reader(op, 3, layout, addend), matrix_writer(op, 0, layout, result)
    read_kept = None
    if sparse:
        bits = packing.bits_of(a_type)
        registers = m * given * bits // WARP // 32
        read_kept = kept_columns(op, 4, bits, registers, is_ordered=sparse != "sp")
    if kind.startswith("kind::mx"):
        count, scale_type = take_scale_count(op, kind), op.type("ue8m0", "ue4m3")
        at = 6 if sparse else 4
        read_a = _with_scales(op, at, read_a, m, count, scale_type)
        read_b = _with_scales(op, at + 2, read_b, n, count, scale_type)
    product = Product.take(op, a_type, result)

    def run(threads: Threads) -> None:
        kept = read_kept(threads) if read_kept else None
        write(threads, product.of(threads, read_a(threads), read_b(threads), read_c(threads), kept))

    return together(run)


def multiplicand_reader(
    op: Op, at: int, shape: tuple[int, int], element: str, packing: Packing = Packing.DENSE
) -> Reader:
    """For A, or for B by columns: gives each warp's matrix."""
    bits = shape[0] * shape[1] * packing.bits_of(element) // WARP
    register = _register_for(element)
    read = fragment(op, at, bits, register)
    layout = fragments.multiplicand(shape[0], bits // int(register[1:]))
    return lambda threads: unpack(layout.collect(read(threads)), element, packing)


def matrix_reader(op: Op, at: int, layout: Layout, element: str) -> Reader:
    """For a fragment whose layout counts in elements: gives each warp's matrix."""
    read = fragment(op, at, layout.items * ELEMENT_BITS[element], _register_for(element))
    return lambda threads: layout.collect(unpack(read(threads), element))


def matrix_writer(op: Op, at: int, layout: Layout, element: str) -> Writer:
    """Takes the bits of each warp's matrix."""
    write, register = op.results(at), dtype_of(_register_for(element))
    return lambda threads, matrices: write(threads, layout.deal(matrices).view(register))


def _register_for(element: str) -> str:
    return "b64" if element == "f64" else "b32"


def _with_scales(op: Op, at: int, read: Reader, height: int, count: int, element: str) -> Reader:
    """Lanes of group g give the scales of row g and, for A, the next lane those of row g + 8."""
    read_words, read_choice = op.source(at, "b32"), fragment(op, at + 1, 32, "b16")
    down, group = np.divmod(np.arange(height), 8)

    def read_scaled(threads: Threads) -> Array:
        byte, giver = read_choice(threads).astype(np.int64).T
        giver *= height // 8
        is_wrong = (byte % count != 0) | (byte > 3) | (giver > 3)
        threads.forbid(is_wrong, "selects scales from a byte or a thread that cannot give them")
        words = (read_words(threads) >> 8 * byte).astype(np.uint32).reshape(-1, WARP)
        chosen = np.take_along_axis(words, giver[::WARP, None] + 4 * group + down, axis=1)
        return scaled(read(threads), unpack(chosen[..., None], element)[..., :count])

    return read_scaled


def _four_products(op: Op, orders: tuple[str, str], addend: str, result: str) -> Action:
    """The f16 m8n8k4, of which a warp does four at once."""
    readers = (
        matrix_reader(op, 1, fragments.quad_pairs(4, is_crosswise=orders[0] == "col"), "f16"),
        matrix_reader(op, 2, fragments.quad_pairs(4, is_crosswise=orders[1] == "row"), "f16"),
        matrix_reader(op, 3, fragments.quad_pairs(8, is_f32=addend == "f32"), addend),
    )
    write = matrix_writer(op, 0, fragments.quad_pairs(8, is_f32=result == "f32"), result)

    def run(threads: Threads) -> None:
        a, b, c = (read(threads).reshape(threads.size // 8, 8, -1) for read in readers)
        write(threads, Product(result).of(threads, a, b, c).reshape(-1, 32, 8))

    return together(run)
