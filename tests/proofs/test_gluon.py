"""Gluon's kernels confirm what Triton leaves out: other shapes, copies, and pairs of blocks."""

import numpy as np
import pytest


@pytest.mark.parametrize("is_loaded", (True, False), ids=("load", "store"))
@pytest.mark.parametrize("shape", ("16x64b", "16x128b", "16x256b"))
def test_shapes_of_tensor_memory_agree(triton, rng, shape, is_loaded):
    x = rng.standard_normal((128, 32), np.float32)
    out = np.zeros_like(x)
    shapes = {"STORE": "32x32b", "LOAD": "32x32b", ("STORE", "LOAD")[is_loaded]: shape}
    kernel = triton.compile("through_tensor_memory", 100, ("fp32", "fp32"), WIDTH=32, **shapes)
    triton.launch(kernel, (1,), x, out)
    np.testing.assert_array_equal(out, x)
    assert shape in kernel.ptx


@pytest.mark.parametrize("swizzle", (32, 128))
def test_copy_to_tensor_memory_and_reducing_load(triton, rng, swizzle):
    x = rng.standard_normal((128, 32), np.float32)
    out = np.zeros_like(x)
    kernel = triton.compile("row_maxima", 103, ("fp32", "fp32"), WIDTH=32, SWIZZLE=swizzle)
    triton.launch(kernel, (1,), x, out)
    np.testing.assert_allclose(out, x / abs(x).max(axis=1, keepdims=True), rtol=3e-7)
    assert "tcgen05.cp" in kernel.ptx
    assert "tcgen05.ld.red" in kernel.ptx


@pytest.mark.parametrize("height", (128, 256))
def test_matmul_by_a_pair_of_blocks(triton, rng, height):
    a = rng.integers(-4, 5, (height, 32)).astype(np.float16)
    b = rng.integers(-4, 5, (32, 64)).astype(np.float16)
    c = np.full((height, 64), np.nan, np.float32)
    sizes = {"M": height, "N": 64, "K": 32}
    kernel = triton.compile("paired_matmul", 100, ("fp16", "fp16", "fp32"), **sizes, num_ctas=2)
    triton.launch(kernel, (1,), a, b, c)
    np.testing.assert_array_equal(c, a.astype(float) @ b.astype(float))
    assert "tcgen05.mma.cta_group::2" in kernel.ptx


def test_box_is_multicast_and_padded_with_nans(triton, rng):
    x = rng.standard_normal((20, 24), np.float32)
    out = np.zeros((32, 32), np.float32)
    sizes = {"HEIGHT": 20, "WIDTH": 24, "SIZE": 32}
    kernel = triton.compile("broadcast", 90, ("fp32", "fp32"), **sizes, num_ctas=2)
    triton.launch(kernel, (1,), x, out)
    np.testing.assert_array_equal(out, np.pad(x, ((0, 12), (0, 8)), constant_values=np.nan))
    assert "multicast::cluster" in kernel.ptx
