"""CUB's sorts, scans and reductions, compiled by NVRTC, on the interpreter, against numpy."""

import numpy as np
import pytest

from real_kernels.launching import launch, nvrtc_file

BLOCKS, THREADS, ITEMS = 3, 128, 512


@pytest.fixture(params=(75, 90), ids="sm_{}".format)
def run(request):
    """From sm_80 on, CUB reduces with `redux`; before, with shuffles."""
    ptx = nvrtc_file("cub", request.param)
    return lambda kernel, *arguments: launch(ptx, kernel, BLOCKS, THREADS, *arguments)


def test_radix_sort_is_stable(run, rng):
    keys = (rng.integers(-200, 200, (BLOCKS, ITEMS)) / 8).astype(np.float32)
    keys[:, :3] = np.inf, -np.inf, 1e-42
    values = np.tile(np.arange(ITEMS, dtype=np.int32), (BLOCKS, 1))
    order, ordered = np.argsort(keys, kind="stable"), np.sort(keys)
    run("radix_sort", keys, values)
    np.testing.assert_array_equal(keys, ordered)
    np.testing.assert_array_equal(values, order)


def test_merge_sort(run, rng):
    keys = rng.integers(-(2**63), 2**63, (BLOCKS, ITEMS))
    descending = np.sort(keys)[:, ::-1]
    run("merge_sort", keys)
    np.testing.assert_array_equal(keys, descending)


@pytest.mark.parametrize(("kernel", "dtype"), [("scan_raking", np.int32), ("scan_warps", float)])
def test_scan(run, rng, kernel, dtype):
    data = rng.integers(-(10**6), 10**6, (BLOCKS, ITEMS)).astype(dtype)
    sums = data.cumsum(axis=1)
    run(kernel, data)
    np.testing.assert_array_equal(data, sums)


def test_sum(run, rng):
    data = rng.integers(-(10**6), 10**6, (BLOCKS, ITEMS), np.int32)
    total = np.array([7], np.int32)
    run("reduce_sum", data, total)
    assert total == 7 + data.sum()


@pytest.mark.parametrize("valid", (1, 77, THREADS))
def test_maximum_of_part_of_a_block(run, rng, valid):
    data = rng.standard_normal((BLOCKS, THREADS), np.float32)
    maxima = np.full(BLOCKS, np.nan, np.float32)
    run("reduce_maximum", data, maxima, valid)
    np.testing.assert_array_equal(maxima, data[:, :valid].max(axis=1))
