"""The SIMD video instructions, as clang emits them: with no selectors on their operands."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from ptxprobe.launch.interpreter.actions import (
    Action,
)
from ptxprobe.launch.interpreter.datatypes import (
    Array,
    dtype_of,
)
from ptxprobe.launch.interpreter.decoding import Op, instruction
from ptxprobe.launch.interpreter.instructions.comparisons import OF_INTEGERS
from ptxprobe.launch.interpreter.instructions.integers import saturated

_OPERATIONS: dict[str, Callable[[Array, Array], Array]] = {
    "vadd": np.add,
    "vsub": np.subtract,
    "vavrg": lambda a, b: a + b + (a + b >= 0) >> 1,
    "vabsdiff": lambda a, b: np.abs(a - b),
    "vmin": np.minimum,
    "vmax": np.maximum,
}


@instruction(*(f"{name}{count}" for name in (*_OPERATIONS, "vset") for count in (2, 4)))
def _packed(op: Op) -> Action:
    name, count = op.name[:-1], int(op.name[-1])
    *to, a_type, b_type = (
        dtype_of(f"{op.type('s32', 'u32')[0]}{32 // count}") for _ in range(3 - (name == "vset"))
    )
    operation = _OPERATIONS.get(name) or OF_INTEGERS[op.require(*OF_INTEGERS)]
    ending = op.choice("add", *["sat"] * len(to))

    def compute(a: Array, b: Array, c: Array) -> Array:
        results = operation(a.view(a_type).astype(np.int32), b.view(b_type).astype(np.int32))
        if ending == "add":
            total: Array = results.reshape(-1, count).sum(axis=1) + c
            return total
        return (saturated(results, to[0]) if ending else results.astype(a_type)).view(np.uint32)

    return op.compute(compute, "b32", "b32", "b32")
