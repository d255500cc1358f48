"""Textures and surfaces, as launch comments make them: one channel, nearest texel, clamped.

A handle is the address of an `_Image`'s words in global memory.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from ptxprobe.launch.elements import ELEMENTS, Element
from ptxprobe.launch.interpreter import access
from ptxprobe.launch.interpreter.actions import Action, Run
from ptxprobe.launch.interpreter.datatypes import Array, dtype_of, first
from ptxprobe.launch.interpreter.decoding import VIEW_ENCODERS, Op, instruction
from ptxprobe.launch.interpreter.formats import F32, FORMATS
from ptxprobe.launch.interpreter.instructions.atomics import reduce
from ptxprobe.launch.interpreter.memory import Memory
from ptxprobe.launch.interpreter.stops import NotModelled, Trap
from ptxprobe.launch.interpreter.threads import Reader, Threads
from ptxprobe.launch.plan import ADDRESS_SIZE, View, ViewKind
from ptxprobe.ptx.syntax import Address, Pair, Symbol

# The first word of an image, which tells it from any other memory.
_TAGS = {ViewKind.TEXTURE: 0x7465_7874_7572_65, ViewKind.SURFACE: 0x7375_7266_6163_65}
# The texels that tld4 gives, from the one above and to the left of the point.
_FOOTPRINT = np.array([(0, 1), (1, 1), (1, 0), (0, 0)])


class _Image(NamedTuple):
    tag: int
    address: int
    element_number: int
    width: int
    height: int = 0
    """Zero for one dimension."""

    @property
    def element(self) -> Element:
        return list(ELEMENTS.values())[self.element_number]


def _handle(memory: Memory, view: View, element: Element, address: int) -> bytes:
    space = memory.globals
    if view.kind is ViewKind.TEXTURE:
        original = space.regions.nearest(address)
        assert original
        copy = space.allocate(f"the texture on {view.buffer}", original.size)
        for octets in (space.store.data, space.store.marks):
            octets[copy.position :][: copy.size] = octets[original.position :][: copy.size]
        address = copy.address
    image = _Image(_TAGS[view.kind], address, list(ELEMENTS).index(element.name), *view.dims)
    handle = space.upload(f"a {view.kind.value}'s handle", np.array(image, np.int64).tobytes())
    return handle.to_bytes(ADDRESS_SIZE, "little")


VIEW_ENCODERS.update(dict.fromkeys(_TAGS, _handle))


def _for_each_image(
    op: Op, at: int, kind: ViewKind, run: Callable[[Threads, _Image], None], dimensions: int = 0
) -> Run:
    """Run the threads in groups that have the same handle."""
    read_handle = op.address(at, "global")

    def images(threads: Threads) -> Iterator[tuple[Threads, _Image]]:
        for handle, some in threads.split(read_handle(threads)):
            addresses, lanes = handle + 8 * np.arange(len(_Image._fields)), some.lanes[:1]
            words = access.load(
                some, "global", addresses, np.int64, by=lanes.repeat(len(addresses))
            )
            image = _Image(*words.ravel().tolist())
            some.forbid(np.array([image.tag != _TAGS[kind]]), f"gives no handle of a {kind.value}")
            if dimensions not in (0, 1 + bool(image.height)):
                raise NotModelled(
                    f"{dimensions} coordinates for this {kind.value} are not modelled"
                )
            yield some, image

    def run_all(threads: Threads) -> None:
        for some, image in images(threads):
            run(some, image)

    return run_all


def _take_coordinates(op: Op, at: int, element: str) -> tuple[int, Reader]:
    """How many there are, and a reader of x and y. With one dimension, y is 0."""
    dimensions, address = int(op.require("1d", "2d")[0]), op.operand(at)
    if not isinstance(address, Address) or len(address.rest) != 1:
        raise op.unknown()  # It has a sampler, which no launch comment can make.
    read = op.operands.rows_reader(address.rest[0], element)

    def coordinates(threads: Threads) -> Array:
        given = read(threads)[:, :dimensions]
        numbers = F32.decode(given) if element == "f32" else given.astype(np.int64)
        return np.pad(numbers, ((0, 0), (0, 2 - numbers.shape[1])))

    return dimensions, coordinates


@instruction("tex", "tld4")
def _fetch(op: Op) -> Action:
    is_gather = op.name == "tld4"
    op.require("v4")
    result, coordinate_type = op.type("f32", "f16", "u32", "s32"), op.type("f32", "s32")
    dimensions, read_point = _take_coordinates(op, 1, coordinate_type)
    if is_gather:
        op.require("r")
    # With no mipmaps, the level of detail changes nothing.
    offset_at = 2 + {"level": 1, "grad": 2}.get(op.choice("base", "level", "grad"), 0)
    for at in range(2, offset_at):
        op.operand(at)
    read_offset = op.sources(offset_at, "s32") if op.count > offset_at else None
    given = op.operand(0)
    pair = given if isinstance(given, Pair) else Pair(given, Symbol("_"))
    write, write_is_resident = op.operands.rows_writer(pair.first), op.operands.writer(pair.second)

    def run(threads: Threads, image: _Image) -> None:
        element = image.element
        if element.is_float != (result[0] == "f"):
            raise NotModelled(
                f"a texture of {element.name} that is read as {result} is not modelled"
            )
        point = read_point(threads)
        if read_offset:
            point[:, :dimensions] += read_offset(threads)[:, :dimensions]
        corner = np.floor(np.nan_to_num(point) - 0.5 * is_gather)[:, None]
        last = (image.width - 1, max(image.height - 1, 0))
        x, y = (corner + _FOOTPRINT if is_gather else corner).clip(0, last).astype(np.int64).T
        addresses = (image.address + (y * image.width + x) * element.size).T
        dtype, lanes = dtype_of(element.name.replace("i", "s")), threads.lanes.repeat(len(x))
        texels = access.load(threads, "global", addresses.ravel(), dtype, by=lanes)
        if element.is_float:
            texels = FORMATS[result].encode(FORMATS[element.name].decode(texels))
        channels = np.full((threads.size, 4), -1).astype(dtype_of(result))
        channels[:, : len(x)] = texels.reshape(addresses.shape)
        is_lacking = np.broadcast_to(np.arange(4) >= len(x), channels.shape)
        write(
            threads,
            threads.undefined(channels, is_lacking, "reads a channel that the texture lacks"),
        )
        write_is_resident(threads, np.ones(threads.size, bool))

    return _for_each_image(op, 1, ViewKind.TEXTURE, run, dimensions)


@instruction("txq", "suq")
def _query(op: Op) -> Action:
    op.type("b32")
    name, write = op.require("width", "height", "array_size"), op.result(0)

    def run(threads: Threads, image: _Image) -> None:
        if name == "height" and not image.height:
            raise NotModelled("the height of an image of one dimension is not modelled")
        write(threads, np.full(threads.size, getattr(image, name, 0)))

    return _for_each_image(op, 1, ViewKind.TEXTURE if op.name == "txq" else ViewKind.SURFACE, run)


@instruction("suld.b", "sust.b", "sured.b")
def _use_surface(op: Op) -> Action:
    """x counts in bytes, whatever the surface's element."""
    op.ignore("ca", "cg", "cs", "cv", "wb", "wt")
    is_load, element, count = op.name == "suld.b", op.type(), op.vector_length()
    operation = op.require("add", "min", "max", "and", "or") if op.name == "sured.b" else ""
    beyond, dtype = op.require("trap", "clamp", "zero"), dtype_of(element)
    dimensions, read_point = _take_coordinates(op, is_load, "s32")
    size = dtype.itemsize * count
    if is_load:
        write = op.results(0)
    else:
        read = op.sources(1, element)

    def run(threads: Threads, image: _Image) -> None:
        point, pitch = read_point(threads), image.width * image.element.size
        access.require_aligned(threads, point[:, 0], size)
        nearest = point.clip(0, (max(pitch // size - 1, 0) * size, max(image.height - 1, 0)))
        is_outside = (nearest != point).any(axis=1)
        if beyond == "trap" and is_outside.any():
            lane = int(threads.lanes[first(is_outside)])
            raise Trap("reaches beyond its surface", lane, "CUDA_ERROR_ILLEGAL_ADDRESS")
        is_done = ~is_outside | (beyond == "clamp")
        addresses, lanes = (image.address + nearest @ (1, pitch))[is_done], threads.lanes[is_done]
        if is_load:
            values = np.zeros((threads.size, count), dtype)
            values[is_done] = access.load(threads, "global", addresses, dtype, count, by=lanes)
            write(threads, values)
        elif operation and is_done.any():
            values = read(threads)[is_done]
            reduce(threads, "global", addresses, values, operation, element, by=lanes)
        else:
            access.store(threads, "global", addresses, read(threads)[is_done], by=lanes)

    return _for_each_image(op, is_load, ViewKind.SURFACE, run, dimensions)
