"""The shape of a launch, or the error with which the driver refuses it."""

from __future__ import annotations

import math

from ptxprobe.launch.interpreter.grid import Shape
from ptxprobe.launch.interpreter.stops import NotModelled, Trap
from ptxprobe.launch.plan import Dim, Launch
from ptxprobe.ptx.operands import integer
from ptxprobe.ptx.syntax import Function

_LARGEST_GRID = ((1 << 31) - 1, 65535, 65535)
_LARGEST_BLOCK = (1024, 1024, 64)
_MOST_THREADS = 1024
_LARGEST_CLUSTER = 8
_MOST_SHARED = 227 << 10
_LEAST_SHARED = 48 << 10
_ONE = (1, 1, 1)
_BOUNDS = ("maxntid", "reqntid", "reqnctapercluster", "maxclusterrank")


def shape_of(launch: Launch, kernel: Function, static_shared: int) -> Shape:
    """Raises Trap, with the driver's error, for a launch that the kernel or any GPU forbids."""
    flags = {each.name for each in kernel.directives}
    bounds = {
        each.name: (*map(integer, each.items), 1, 1)[:3]
        for each in kernel.directives
        if each.name in _BOUNDS
    }
    grid, block = launch.grid, launch.block
    if block == _ONE:  # The driver then takes the block's shape from the kernel.
        block = bounds.get("reqntid", block)
    value = "CUDA_ERROR_INVALID_VALUE"
    _require(_fits(grid, _LARGEST_GRID), value, f"no GPU has a grid of {grid}")
    is_block = _fits(block, _LARGEST_BLOCK) and math.prod(block) <= _MOST_THREADS
    _require(is_block, value, f"no GPU has a block of {block}")
    most = math.prod(bounds.get("maxntid", block))
    _require(math.prod(block) <= most, value, f".maxntid allows {most} threads")
    required = bounds.get("reqntid", block)
    _require(block == required, value, f".reqntid asks for a block of {required}")
    is_small = static_shared + launch.shared <= _MOST_SHARED
    _require(is_small, value, f"no GPU gives a block over {_MOST_SHARED >> 10} KB of shared memory")

    given = launch.cluster or bounds.get("reqnctapercluster")
    if not given and "explicitcluster" in flags:
        raise NotModelled("a launch of an .explicitcluster kernel with no cluster is not modelled")
    cluster = given or _ONE
    if "blocksareclusters" in flags:
        grid = tuple(count * side for count, side in zip(grid, cluster, strict=True))
    size = "CUDA_ERROR_INVALID_CLUSTER_SIZE"
    required = bounds.get("reqnctapercluster", cluster)
    _require(cluster == required, size, f".reqnctapercluster asks for a cluster of {required}")
    most = min(bounds.get("maxclusterrank", (_LARGEST_CLUSTER,))[0], _LARGEST_CLUSTER)
    _require(0 < math.prod(cluster) <= most, size, f"a cluster has 1 to {most} blocks")
    is_whole = not any(count % side for count, side in zip(grid, cluster, strict=True))
    _require(is_whole, size, f"the grid is not made of whole clusters of {cluster}")
    if value in launch.errors and static_shared + launch.shared > _LEAST_SHARED:
        raise NotModelled("whether a GPU has this much shared memory is not modelled")
    return Shape(grid, block, cluster, given is not None, launch.shared)


def _fits(sides: Dim, largest: Dim) -> bool:
    return all(0 < side <= most for side, most in zip(sides, largest, strict=True))


def _require(holds: bool, error: str, cause: str) -> None:
    if not holds:
        raise Trap(cause, error=error)
