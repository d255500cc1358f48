"""The special registers, such as `%tid.x`. Those that describe one chip are not modelled."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable
from typing import Any

from ptxprobe.launch.interpreter.datatypes import WARP, Array
from ptxprobe.launch.interpreter.wave import Wave, coordinate

_VECTORS: dict[str, Callable[[Wave, Array, int], Any]] = {
    "%tid": Wave.thread_id,
    "%ctaid": Wave.block_id,
    "%clusterid": Wave.cluster_id,
    "%cluster_ctaid": lambda wave, lanes, axis: coordinate(
        wave.rank(lanes), wave.grid.shape.cluster, axis
    ),
    "%ntid": lambda wave, _, axis: wave.grid.shape.block[axis],
    "%nctaid": lambda wave, _, axis: wave.grid.shape.grid[axis],
    "%nclusterid": lambda wave, _, axis: wave.grid.shape.clusters[axis],
    "%cluster_nctaid": lambda wave, _, axis: wave.grid.shape.cluster[axis],
}


def _time(wave: Wave, _: Array) -> int:
    """The work done so far, which only grows."""
    wave.changes += 1
    return wave.grid.work


SPECIAL_REGISTERS: dict[str, Callable[[Wave, Array], Any]] = {
    **{
        f"{name}.{letter}": functools.partial(along, axis=axis)  # type: ignore[call-arg]
        for name, along in _VECTORS.items()
        for axis, letter in enumerate("xyz")
    },
    **{f"{name}.w": lambda *_: 0 for name in _VECTORS},
    "%laneid": lambda _, lanes: lanes % WARP,
    "%warpid": lambda wave, lanes: lanes % wave.block_width // WARP,
    "%lanemask_eq": lambda _, lanes: 1 << lanes % WARP,
    "%lanemask_lt": lambda _, lanes: (1 << lanes % WARP) - 1,
    "%lanemask_le": lambda _, lanes: (2 << lanes % WARP) - 1,
    "%lanemask_ge": lambda _, lanes: -(1 << lanes % WARP),
    "%lanemask_gt": lambda _, lanes: -(2 << lanes % WARP),
    "%cluster_ctarank": Wave.rank,
    "%cluster_nctarank": lambda wave, _: math.prod(wave.grid.shape.cluster),
    "%is_explicit_cluster": lambda wave, _: wave.grid.shape.is_explicit_cluster,
    "%dynamic_smem_size": lambda wave, _: wave.grid.shape.dynamic_shared,
    **dict.fromkeys(("%clock", "%clock64", "%globaltimer", "%globaltimer_lo"), _time),
    **dict.fromkeys(("%clock_hi", "%globaltimer_hi"), lambda wave, _: wave.grid.work >> 32),
}
