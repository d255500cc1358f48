"""The forms of `ldmatrix` and `stmatrix` for bytes, which no compiler in the proofs emits."""

import numpy as np
import pytest

from real_kernels.by_hand import run_body, try_body

LANES = [divmod(lane, 4) for lane in range(32)]
# The lanes name the rows backwards.
POINT = "xor.b32 %w0, %t, 31; mad.lo.u32 %w0, %w0, 16, %tile;"


@pytest.fixture
def image(rng):
    return rng.integers(0, 256, (32, 16), np.uint8)


def test_bytes_are_loaded_transposed(image):
    body = f"{POINT} ldmatrix.sync.aligned.m16n16.x2.trans.shared.b8 {{%r0, %r1, %r2, %r3}}, [%w0];"
    turned = [matrix.T for matrix in np.split(image[::-1], 2)]
    expected = [[m[row, 4 * t :][:4] for m in turned for row in (g, g + 8)] for g, t in LANES]
    rows = run_body("sm_100a", body, image=image)
    np.testing.assert_array_equal(rows[:, :4].view(np.uint8).reshape(32, 4, 4), expected)


@pytest.mark.parametrize(("source", "bits"), [("b4x16_p64", 4), ("b6x16_p32", 6)])
def test_packed_elements_are_spread_to_the_low_bits_of_bytes(image, source, bits):
    body = f"{POINT} ldmatrix.sync.aligned.m8n16.x1.shared.b8x16.{source} {{%r0}}, [%w0];"
    numbers = [int.from_bytes(row.tobytes(), "little") for row in image[::-1]]
    expected = [[(numbers[g] >> bits * (4 * t + i)) % 2**bits for i in range(4)] for g, t in LANES]
    rows = run_body("sm_100a", body, image=image)
    np.testing.assert_array_equal(rows[:, :1].copy().view(np.uint8), expected)


def test_bytes_are_stored_transposed(rng):
    matrix = rng.integers(0, 256, (16, 8), np.uint8)
    given = np.array([[*matrix[g, 2 * t :][:2], *matrix[g + 8, 2 * t :][:2]] for g, t in LANES])
    body = """mad.lo.u32 %w0, %t, 16, %tile;
        stmatrix.sync.aligned.m16n8.x1.trans.shared.b8 [%w0], {%r0};
        bar.sync 0;
        ld.shared.v4.b32 {%r0, %r1, %r2, %r3}, [%w0];"""
    rows = run_body("sm_100a", body, given.view(np.uint32))
    np.testing.assert_array_equal(rows[:8, :4].view(np.uint8), matrix.T)


@pytest.mark.parametrize(("count", "verdict"), [(1, "ok"), (2, "hazard")])
def test_only_the_lanes_that_give_a_row_need_an_address(count, verdict):
    results = ", ".join(["%r0", "%r1"][:count])
    body = f"""mad.lo.u32 %w0, %t, 128, %tile;
        ldmatrix.sync.aligned.m8n8.x{count}.shared.b16 {{{results}}}, [%w0];"""
    assert try_body("sm_90", body)[0].verdict == verdict
