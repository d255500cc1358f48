"""nvcuda::wmma, compiled by NVRTC, on the interpreter, against numpy."""

import re

import ml_dtypes
import numpy as np
import pytest

from real_kernels import HERE
from real_kernels.launching import launch, nvrtc_file

PITCH = 128
KERNELS = re.findall(r"^KERNEL\((\w+)", (HERE / "wmma.cu").read_text(encoding="utf-8"), re.M)
DTYPES = {"f16": "f2", "bf16": ml_dtypes.bfloat16, "tf32": "f4", "f32": "f4", "f64": "f8"}
DTYPES |= {"s8": "i1", "u8": "u1", "s32": "i4"}
RANGES = {"u8": (0, 256), "s8": (-128, 128), "s4": (-8, 8), "b1": (0, 2)}


def stored(matrix, element, order):
    lines = matrix if order == "row" else matrix.T
    lines = np.pad(lines, ((0, 0), (0, PITCH - lines.shape[1])), constant_values=1)
    if element == "b1":
        return np.packbits(np.ascontiguousarray(lines), axis=1, bitorder="little")
    if element == "s4":
        lines, element = lines[:, ::2] & 15 | lines[:, 1::2] << 4, "u8"
    return np.ascontiguousarray(lines).astype(DTYPES[element])


@pytest.mark.parametrize("kernel", KERNELS)
def test_product(rng, kernel):
    shape, given, result, a_order, b_order = kernel.split("_")
    m, n, k = map(int, re.findall(r"\d+", shape))
    a, b, c = (rng.integers(*RANGES.get(given, (-4, 5)), size) for size in ((m, k), (k, n), (m, n)))
    d = stored(np.zeros_like(c), result, "row")
    inputs = stored(a, given, a_order), stored(b, given, b_order), stored(c, result, "col")
    launch(nvrtc_file("wmma", 80), kernel, 1, 32, *inputs, d)
    product = (a[:, :, None] ^ b).sum(axis=1) if given == "b1" else a @ b
    np.testing.assert_array_equal(d, stored(2 * product + c, result, "row"))
