"""Triton's kernels for four generations of tensor cores, on the interpreter, against numpy.

Triton's authors tested its layouts on hardware, so agreement confirms ours. Each case names an
instruction that its PTX must hold, lest a new Triton leave a case with nothing to prove.
"""

import re

import ml_dtypes
import numpy as np
import pytest

MULTIPLY = {80: r"\bmma\.sync", 90: r"wgmma\.mma_async", 100: r"tcgen05\.mma", 120: r"\bmma\.sync"}
DTYPES = {
    "fp16": np.float16,
    "bf16": ml_dtypes.bfloat16,
    "fp32": np.float32,
    "fp64": np.float64,
    "fp8e4nv": ml_dtypes.float8_e4m3fn,
    "fp8e5": ml_dtypes.float8_e5m2,
    "i8": np.int8,
    "i32": np.int32,
}
every_sm = pytest.mark.parametrize("sm", (80, 90, 100))


def whole_numbers(rng, shape, dtype):
    """Small enough that every format holds them and every sum is exact, in any order."""
    return rng.integers(-4, 5, shape).astype(np.float32).astype(dtype)


def exact(values):
    return values.astype(np.float64)


def check_matmul(triton, rng, sm, given, result, tile, by_columns=(False, False), **options):
    # No size is a multiple of its tile, and there are more steps than stages in the pipeline.
    m, n, k = tile[0] + 16, tile[1] + 16, 4 * tile[2] + 16
    a, b = whole_numbers(rng, (m, k), DTYPES[given]), whole_numbers(rng, (k, n), DTYPES[given])
    c = np.full((m, n), 99, DTYPES[result])
    constants = dict(zip(("BM", "BN", "BK", "TA", "TB"), (*tile, *by_columns), strict=True))
    kernel = triton.compile("matmul", sm, (given, given, result), **constants, **options)
    stored = (
        x.T.copy() if is_turned else x for x, is_turned in zip((a, b), by_columns, strict=True)
    )
    triton.launch(kernel, (-(-m // tile[0]), -(-n // tile[1])), *stored, c, m, n, k)
    np.testing.assert_array_equal(exact(c), exact(a) @ exact(b))
    return kernel.ptx


@every_sm
@pytest.mark.parametrize(
    ("tile", "by_columns"),
    [
        # The length of a tile's stored rows picks the swizzle: 32, 64 or 128 bytes.
        ((128, 64, 32), (False, False)),
        ((64, 16, 16), (False, False)),
        ((64, 32, 64), (False, True)),
        ((128, 128, 32), (True, False)),
        ((64, 32, 16), (True, True)),
    ],
    ids=str,
)
def test_matmul_of_halves(triton, rng, sm, tile, by_columns):
    assert re.search(MULTIPLY[sm], check_matmul(triton, rng, sm, "fp16", "fp32", tile, by_columns))


@pytest.mark.parametrize(
    ("sm", "given", "result"),
    [
        *((sm, *types) for sm in (80, 90, 100) for types in (("bf16", "fp32"), ("fp16", "fp16"))),
        *((sm, *types) for sm in (80, 90, 100) for types in (("fp32", "fp32"), ("i8", "i32"))),
        (90, "fp8e4nv", "fp32"),
        (100, "fp8e5", "fp32"),
        (120, "fp8e4nv", "fp32"),
        (80, "fp64", "fp64"),
    ],
)
def test_matmul_of_other_types(triton, rng, sm, given, result):
    ptx = check_matmul(triton, rng, sm, given, result, (64, 32, 32), (False, True))
    assert re.search(MULTIPLY[sm], ptx)


@pytest.mark.parametrize("sm", (90, 100))
def test_matmul_by_two_warpgroups(triton, rng, sm):
    ptx = check_matmul(triton, rng, sm, "fp16", "fp32", (128, 128, 32), num_warps=8)
    assert re.search(MULTIPLY[sm], ptx)


@pytest.mark.parametrize(
    ("sm", "depth", "is_split"),
    [(90, 16, False), (90, 64, False), (100, 32, False), (100, 64, True)],
)
def test_matmul_through_tensor_maps(triton, rng, sm, depth, is_split):
    m, n, k = 144, 80, 4 * depth + 16
    a, b = whole_numbers(rng, (m, k), np.float16), whole_numbers(rng, (k, n), np.float16)
    c = whole_numbers(rng, (m, n), np.float32)
    expected = exact(a) @ exact(b) + c
    tile = {"BM": 128, "BN": 64, "BK": depth}
    kernel = triton.compile(
        "matmul_by_descriptors", sm, ("fp16", "fp16", "fp32"), **tile, SPLIT=is_split
    )
    triton.launch(kernel, (2, 2), a, b, c, m, n, k)
    np.testing.assert_array_equal(c, expected)
    assert "cp.reduce.async.bulk.tensor" in kernel.ptx
    assert ("setmaxnreg" in kernel.ptx) == is_split


def test_rows_gathered_and_scattered(triton, rng):
    table = rng.standard_normal((80, 32), np.float32)
    chosen = rng.permutation(79)[:32].astype(np.int32)
    out, expected = np.zeros_like(table), np.zeros_like(table)
    expected[chosen + 1] = table[chosen]
    kernel = triton.compile("gather_rows", 100, ("fp32", "i32", "fp32"), ROWS=32, WIDTH=32)
    triton.launch(kernel, (1,), table, chosen, out, len(table))
    np.testing.assert_array_equal(out, expected)
    assert "gather4" in kernel.ptx
    assert "scatter4" in kernel.ptx


@pytest.mark.parametrize("sm", (100, 120))
@pytest.mark.parametrize(("element", "group"), [("e4m3", 32), ("e2m1", 32), ("e2m1", 16)])
def test_matmul_with_block_scales(triton, rng, sm, element, group):
    size = 128
    is_packed = element == "e2m1"
    dtype = ml_dtypes.float4_e2m1fn if is_packed else ml_dtypes.float8_e4m3fn
    scale_dtype = ml_dtypes.float8_e4m3fn if group == 16 else ml_dtypes.float8_e8m0fnu
    arguments, scaled = [], []
    for _ in "ab":
        values = whole_numbers(rng, (size, size), dtype)
        scales = (2.0 ** rng.integers(-2, 3, (size, size // group))).astype(scale_dtype)
        bits = values.view(np.uint8)
        arguments += [bits[:, ::2] | bits[:, 1::2] << 4 if is_packed else bits, scales]
        scaled.append(exact(values) * exact(scales).repeat(group, axis=1))
    c = np.full((size, size), np.nan, np.float32)
    pointers = ("u8" if is_packed else "fp8e4nv", "fp8e4nv" if group == 16 else "u8") * 2
    sizes = dict.fromkeys("MNK", size)
    kernel = triton.compile(
        "scaled_matmul", sm, (*pointers, "fp32"), **sizes, FORMAT=element, GROUP=group
    )
    triton.launch(kernel, (1,), *arguments, c)
    np.testing.assert_array_equal(c, scaled[0] @ scaled[1].T)
    assert re.search(MULTIPLY[sm] + r"\S*block_scale", kernel.ptx)


def softmax(scores):
    weights = np.exp(scores - scores.max(1, keepdims=True))
    return weights / weights.sum(1, keepdims=True)


@every_sm
def test_attention(triton, rng, sm):
    length, depth = 256, 64
    q, k, v = rng.standard_normal((3, length, depth)).astype(np.float16)
    out = np.full_like(q, np.nan)
    kernel = triton.compile("attention", sm, ("fp16",) * 4, BM=128, BN=64, D=depth, num_stages=2)
    triton.launch(kernel, (2,), q, k, v, out, length)
    scores = np.where(np.tri(length, dtype=bool), exact(q) @ exact(k).T / depth**0.5, -np.inf)
    # The kernel rounds its weights and its result to f16.
    np.testing.assert_allclose(out, softmax(scores) @ exact(v), rtol=1e-3, atol=1e-3)
    assert re.search(MULTIPLY[sm], kernel.ptx)


@every_sm
def test_softmax(triton, rng, sm):
    x = 4 * rng.standard_normal((24, 784), np.float32)
    out = np.full_like(x, np.nan)
    kernel = triton.compile("softmax", sm, ("fp32", "fp32"), BLOCK=1024)
    triton.launch(kernel, (len(x),), x, out, x.shape[1])
    np.testing.assert_allclose(out, softmax(exact(x)), rtol=1e-5)
