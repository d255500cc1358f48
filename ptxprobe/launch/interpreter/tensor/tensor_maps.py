"""Tensor maps: their 128 bytes, the instructions that edit them, and the boxes that they describe.

The bytes are opaque to a kernel, so their layout is our own. As on hardware, sizes are kept less
one, and a map of zeros is a start from which `tensormap.replace` can build one.
"""

from __future__ import annotations

import numpy as np

from ptxprobe.launch.elements import Element
from ptxprobe.launch.interpreter import access
from ptxprobe.launch.interpreter.actions import Action, together
from ptxprobe.launch.interpreter.datatypes import WARP, Array, dtype_of
from ptxprobe.launch.interpreter.decoding import VIEW_ENCODERS, Op, instruction
from ptxprobe.launch.interpreter.memory import Memory
from ptxprobe.launch.interpreter.stops import Hazard, NotModelled
from ptxprobe.launch.interpreter.tensor.descriptors import CHUNK, Swizzle
from ptxprobe.launch.interpreter.tensor.fragments import uniform
from ptxprobe.launch.interpreter.threads import Threads
from ptxprobe.launch.plan import TENSOR_MAP_SIZE, View, ViewKind

_FIELDS = np.dtype(
    [
        ("global_address", "<u8"),
        ("global_stride", "<u8", 4),
        ("global_dim", "<u4", 5),
        ("box_dim", "<u4", 5),
        ("element_stride", "<u4", 5),
        ("rank", "<u4"),
        ("elemtype", "<u4"),
        ("interleave_layout", "<u4"),
        ("swizzle_mode", "<u4"),
        ("swizzle_atomicity", "<u4"),
        ("fill_mode", "<u4"),
        ("unused", "<u4"),
    ]
)
_KEPT_LESS_ONE = ("global_dim", "box_dim", "element_stride")
# By their numbers in `tensormap.replace`. The rest are flushed, rounded or packed as they move.
_ELEMENTS = dict(enumerate(("u8", "u16", "u32", "s32", "u64", "s64", "f16", "f32")))
_ELEMENTS |= {9: "f64", 10: "bf16"}
# By `swizzle_mode` and `swizzle_atomicity`.
_SWIZZLES = {
    **{(mode, 0): Swizzle(CHUNK << mode) for mode in range(4)},
    (3, 1): Swizzle(128, 32),
    (3, 3): Swizzle(128, 64),
}
_ALIGNMENT = 64
_LONGEST_BOX, _LONGEST_STEP, _LARGEST_BOX = 256, 8, 256 << 10


def _encode(_: Memory, view: View, element: Element, address: int) -> bytes:
    fields, rank = np.zeros((), _FIELDS), len(view.dims)
    name = {"i8": "u8", "i16": "u16"}.get(element.name, element.name.replace("i", "s"))
    fields["global_address"], fields["rank"] = address, rank - 1
    fields["elemtype"] = next(number for number, each in _ELEMENTS.items() if each == name)
    fields["global_stride"][: rank - 1] = np.cumprod(view.dims[:-1]) * element.size
    fields["global_dim"][:rank] = np.subtract(view.dims, 1)
    fields["box_dim"][:rank] = np.subtract(view.box, 1)
    return fields.tobytes()


VIEW_ENCODERS[ViewKind.TENSORMAP] = _encode


class TensorMap:
    """The map that one thread reads at a generic address. Its dimensions go innermost first."""

    def __init__(self, thread: Threads, address: Array, rank: int) -> None:
        fields = _load(thread, "generic", address, thread.lanes).view(_FIELDS)[0]
        element = _ELEMENTS.get(int(fields["elemtype"]))
        swizzle = _SWIZZLES.get((int(fields["swizzle_mode"]), int(fields["swizzle_atomicity"])))
        self._dims, self._box, self._steps = (
            fields[name][:rank].astype(np.int64) + 1 for name in _KEPT_LESS_ONE
        )
        self._lane = int(thread.lanes[0])
        self._require(fields["rank"] == rank - 1, f"does not have {rank} dimensions")
        if not element or not swizzle or fields["interleave_layout"] or self._steps[0] > 1:
            raise NotModelled(
                "a tensor map with this element, swizzle or interleaving is not modelled"
            )
        self.element, self.swizzle = element, swizzle
        self.is_filled_with_nan = bool(fields["fill_mode"])
        size, outer = (
            dtype_of(element).itemsize,
            fields["global_stride"][: rank - 1].astype(np.int64),
        )
        self._start, self._strides = fields["global_address"].astype(np.int64), [size, *outer]
        line = self._box[0] * size
        is_aligned = not np.any([each % CHUNK for each in (self._start, line, *outer)])
        self._require(
            is_aligned, "has an address, a stride or a box's row that is not 16-byte aligned"
        )
        fits = self._box.max() <= _LONGEST_BOX and self._steps.max() <= _LONGEST_STEP
        self._require(fits and self._box.prod() * size <= _LARGEST_BOX, "has too large a box")
        if CHUNK < swizzle.span != line:
            raise NotModelled("a box whose rows are not as long as its swizzle is not modelled")

    def box(self, corner: list[int]) -> tuple[Array, Array]:
        """The address of each element of a box, in order, and whether it is inside the tensor."""
        sides = zip(corner, self._box, self._steps, strict=True)
        return self._locate([np.arange(start, start + side, step) for start, side, step in sides])

    def four_rows(self, column: int, rows: list[int]) -> tuple[Array, Array]:
        self._require(self._box[1] == 1, "has a box of more than one row")
        return self._locate([column + np.arange(self._box[0]), np.array(rows)])

    def _locate(self, coordinates: list[Array]) -> tuple[Array, Array]:
        addresses, is_inside = np.array(self._start), np.array(True)
        for along, stride, length in zip(coordinates, self._strides, self._dims, strict=True):
            addresses = np.add.outer(along * stride, addresses)
            is_inside = np.logical_and.outer((along >= 0) & (along < length), is_inside)
        return addresses.ravel(), is_inside.ravel()

    def _require(self, holds: object, fault: str) -> None:
        if not holds:
            raise Hazard(f"uses a tensor map that {fault}", self._lane)


@instruction("tensormap.replace.tile")
def _replace(op: Op) -> Action:
    op.require("b1024")
    assert _FIELDS.names and _FIELDS.fields
    name, space = op.require(*_FIELDS.names[:-1]), op.space()
    kind, offset = _FIELDS[name], _FIELDS.fields[name][1]
    index = op.constant(1) if kind.shape else 0
    if not 0 <= index < kind.itemsize // kind.base.itemsize:
        raise op.unknown()
    read_address = op.address(0, space)
    read_value = op.source(1 + len(kind.shape), op.type(f"b{8 * kind.base.itemsize}"))

    def run(threads: Threads) -> None:
        addresses, values = read_address(threads), read_value(threads) - (name in _KEPT_LESS_ONE)
        access.require_aligned(threads, addresses, _ALIGNMENT)
        access.store(threads, space, addresses + offset + index * values.itemsize, values)

    return run


@instruction("tensormap.cp_fenceproxy")
def _publish(op: Op) -> Action:
    op.ignore("global", "shared::cta", "tensormap::generic", "release", "sync", "aligned")
    op.require("cta", "cluster", "gpu", "sys")
    readers = op.address(0, "global"), op.address(1, "shared")
    if op.constant(2) != TENSOR_MAP_SIZE:
        raise op.unknown()

    def run(threads: Threads) -> None:
        targets, sources = (uniform(threads, read(threads), "an address") for read in readers)
        lanes = threads.lanes[::WARP]
        halves = _load(threads, "shared", sources, lanes).reshape(-1, _ALIGNMENT)
        access.store(threads, "global", _halves(targets), halves, by=lanes.repeat(2))

    return together(run)


def _load(threads: Threads, space: str, addresses: Array, lanes: Array) -> Array:
    halves = access.load(
        threads, space, _halves(addresses), np.uint8, _ALIGNMENT, by=lanes.repeat(2)
    )
    return halves.ravel()


def _halves(addresses: Array) -> Array:
    """A map is moved in two pieces, since it need not be aligned to its whole size."""
    return np.add.outer(addresses, (0, _ALIGNMENT)).ravel()
