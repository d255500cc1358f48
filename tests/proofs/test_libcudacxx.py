"""libcu++ and cooperative groups synchronise correctly, so they must raise no hazard."""

import numpy as np
import pytest

from real_kernels.launching import launch, nvrtc_file

THREADS, ROWS = 128, 5


@pytest.fixture(params=(75, 80, 90), ids="sm_{}".format)
def run(request):
    """A barrier is made of atomics for sm_75; later come mbarriers, and then bulk copies."""
    ptx = nvrtc_file("libcudacxx", request.param)
    return lambda kernel, *arguments: launch(ptx, kernel, 1, THREADS, *arguments)


@pytest.mark.parametrize("kernel", ("through_barrier", "through_pipeline"))
def test_asynchronous_copies(run, rng, kernel):
    rows, sums = rng.integers(-999, 999, (ROWS, THREADS), np.int32), np.zeros(THREADS, np.int32)
    run(kernel, rows, sums)
    np.testing.assert_array_equal(sums, rows.sum(axis=0)[::-1])


def test_groups_within_a_warp(run, rng):
    items = rng.integers(0, 999, (THREADS // 32, 32), np.int32)
    is_odd = items % 2 == 1
    largest = (items * ~is_odd).max(axis=1, keepdims=True)
    expected = np.where(is_odd, (items * is_odd).cumsum(axis=1), largest)
    run("by_parity", items)
    np.testing.assert_array_equal(items, expected)


def test_spin_lock(run, rng):
    items, total = rng.integers(-999, 999, THREADS, np.int32), np.zeros(1, np.int32)
    run("under_lock", items, total)
    assert total == items.sum()
