"""The word that gives a `tcgen05.mma` its shape and types."""

from __future__ import annotations

from typing import NamedTuple

from ptxprobe.launch.interpreter.stops import Hazard, NotModelled
from ptxprobe.launch.interpreter.tensor.descriptors import field

_NARROW_FLOATS = {0: "e4m3", 1: "e5m2", 3: "e2m3", 4: "e3m2", 5: "e2m1"}
# For each kind: the types of A and B by number, those of D, and K.
KINDS = {
    "kind::f16": ({0: "f16", 1: "bf16"}, {0: "f16", 1: "f32"}, 16),
    "kind::tf32": ({2: "tf32"}, {1: "f32"}, 8),
    "kind::i8": ({0: "u8", 1: "s8"}, {2: "s32"}, 32),
    "kind::f8f6f4": (_NARROW_FLOATS, {0: "f16", 1: "f32"}, 32),
    "kind::mxf8f6f4": (_NARROW_FLOATS, {1: "f32"}, 32),
    "kind::mxf4": ({1: "e2m1"}, {1: "f32"}, 64),
    "kind::mxf4nvf4": ({1: "e2m1"}, {1: "f32"}, 64),
}


class Factor(NamedTuple):
    """What the descriptor says of A, or of B."""

    element: str
    sign: int
    is_transposed: bool
    first_scale: int
    """The byte of a cell of tensor memory at which its scales begin."""


class InstructionDescriptor(NamedTuple):
    m: int
    n: int
    k: int
    a: Factor
    b: Factor
    result: str
    saturates: bool
    scale_type: str

    @classmethod
    def of(cls, word: int, kind: str, blocks: int, lane: int) -> InstructionDescriptor:
        factors, results, k = KINDS[kind]
        is_scaled = kind.startswith("kind::mx")
        m, n = field(word, 24, 5) * 16, field(word, 17, 6) * 8
        if field(word, 2, 1) or field(word, 31, 1) or (is_scaled and m == 64 * blocks):
            raise NotModelled(f"the instruction descriptor {word:#010x} is not modelled")
        a, b = (
            Factor(
                factors.get(field(word, 7 + 3 * side, 3), ""),
                1 - 2 * field(word, 13 + side, 1),
                bool(field(word, 15 + side, 1)),
                field(word, (29, 4)[side], 2),
            )
            for side in range(2)
        )
        result = results.get(1 if is_scaled else field(word, 4, 2), "")
        is_shape = m in (64 * blocks, 128 * blocks) and 0 < n <= 256 and n % (8 * blocks) == 0
        if not (is_shape and a.element and b.element and result):
            raise Hazard(f"gives {word:#010x}, which is no instruction descriptor of {kind}", lane)
        scale_type = "ue8m0" if field(word, 23, 1) else "ue4m3"
        return cls(m, n, k, a, b, result, bool(field(word, 3, 1)), scale_type)
