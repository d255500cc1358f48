"""Tensor memory's hazards, and the forms of `tcgen05` that no compiler in the proofs emits."""

import ml_dtypes
import numpy as np
import pytest

from real_kernels.by_hand import registers, run_body, try_body, wait_for_phase

# %w1 is the allocation, and %w2 the same columns in the warp's own lanes.
ALLOCATE = """setp.lt.u32 %p, %t, 32;
    @%p tcgen05.alloc.cta_group::1.sync.aligned.shared::cta.b32 [slot], 32;
    bar.sync 0;
    ld.shared.b32 %w1, [slot];
    and.b32 %w2, %t, 96;
    mad.lo.u32 %w2, %w2, 65536, %w1;
    """
FREE = (
    "bar.sync 0; setp.lt.u32 %p, %t, 32; @%p tcgen05.dealloc.cta_group::1.sync.aligned.b32 %w1, 32;"
)
STORE = f"tcgen05.st.sync.aligned.32x32b.x16.b32 [%w2], {registers(0, 16)};"
STORED = STORE + "tcgen05.wait::st.sync.aligned; bar.sync 0;"
LOAD = f"tcgen05.ld.sync.aligned.32x32b.x8.b32 {registers(0, 8)}, [%w2];"
LOADED = LOAD + "tcgen05.wait::ld.sync.aligned;"
COMMIT = "@%first tcgen05.commit.cta_group::1.mbarrier::arrive::one.shared::cluster.b64 [done];"
FINISH = COMMIT + wait_for_phase(1)


def describe(leading, stride):
    """%d0 for the tile, with no swizzle. The offsets count in 16 bytes."""
    return f"""shr.u32 %w0, %tile, 4; mov.b64 %d0, {{%w0, {stride | 1 << 14}}};
        or.b64 %d0, %d0, {leading << 16};"""


def multiply(kind="f16", form=0, rest="1"):
    """D in columns 0 to 7 and A in columns 8 to 15, with an f32 result, M = 128 and N = 8."""
    word = form | 1 << 4 | 1 << 17 | 8 << 24
    return f"""{describe(8, 8)} mov.b32 %w3, {word};
        @%first tcgen05.mma.cta_group::1.kind::{kind} [%w1], [%w1 + 8], %d0, %w3, {rest};"""


def run(body, *given, **options):
    return run_body("sm_103a", ALLOCATE + body + FREE, *given, threads=128, **options)


def in_blocks(rows):
    return rows.view(np.uint8).reshape(8, 2, 16).swapaxes(0, 1).tobytes()


def test_negation_scaled_addend_and_disabled_lanes(rng):
    a, b = (rng.integers(-4, 5, (height, 16)).astype(np.float16) for height in (128, 8))
    c = rng.integers(-9, 9, (128, 8)).astype(np.float32)
    masks = "mov.b32 %r20, 1; mov.b32 %r23, 1 << 31; mov.pred %p, 1;"
    product = multiply(form=1 << 14, rest=f"{registers(20, 4)}, %p, 2")
    body = STORED + masks + product + FINISH + LOADED
    rows = run(body, c.view(np.uint32), a.view(np.uint32), image=in_blocks(b))
    expected = c / 4 - a @ b.T
    expected[[0, 127]] = c[[0, 127]]
    np.testing.assert_array_equal(rows[:, :8].view(np.float32), expected)


def test_narrow_floats_are_padded_to_bytes_or_to_sixteens(rng):
    a, b = (rng.choice((-3, -1.5, 0.5, 1, 6), (height, 32)) for height in (128, 8))
    padded = a.astype(ml_dtypes.float4_e2m1fn).view(np.uint8) << 2
    codes = b.astype(ml_dtypes.float6_e3m2fn).view(np.uint8).reshape(16, 16)
    numbers = (sum(int(code) << 6 * at for at, code in enumerate(row)) for row in codes)
    packed = np.frombuffer(b"".join(n.to_bytes(12, "little") + b"junk" for n in numbers), np.uint8)
    body = STORED + multiply("f8f6f4", 5 << 7 | 4 << 10, "0") + FINISH + LOADED
    rows = run(body, np.ones((128, 8), np.uint32), padded.view(np.uint32), image=in_blocks(packed))
    np.testing.assert_array_equal(rows[:, :8].view(np.float32), a @ b.T)


@pytest.mark.parametrize(
    ("form", "parts"),
    [
        ("32x128b.warpx4", (0, 0, 0, 0)),
        ("64x128b.warpx2::02_13", (0, 1, 0, 1)),
        ("64x128b.warpx2::01_23", (0, 0, 1, 1)),
    ],
)
def test_a_copy_gives_warps_the_same_rows(rng, form, parts):
    image = rng.integers(0, 2**32, (2, 32, 4), np.uint32)
    body = f"""{describe(0, 8)} @%first tcgen05.cp.cta_group::1.{form} [%w1], %d0; {FINISH}
        tcgen05.ld.sync.aligned.32x32b.x4.b32 {registers(0, 4)}, [%w2];"""
    np.testing.assert_array_equal(run(body, image=image)[:, :4], np.vstack(image[list(parts)]))


@pytest.mark.parametrize(
    ("form", "values", "expected"),
    [
        ("min.s32", np.int32([-1, 2]), np.int32(-1)),
        ("min.u32", np.int32([-1, 2]), np.int32(2)),
        ("max.f32", np.float32([np.nan, -2]), np.float32(-2)),
        ("max.NaN.f32", np.float32([np.nan, -2]), np.int32(0x7FFFFFFF)),
        ("min.f32", np.float32([0, -0.0]), np.float32(-0.0)),
        ("min.abs.f32", np.float32([3, -2]), np.float32(2)),
    ],
)
def test_a_load_reduces(form, values, expected):
    body = f"{STORED} tcgen05.ld.red.sync.aligned.32x32b.x2.{form} {{%r0, %r1}}, %r2, [%w2];"
    rows = run(body, np.tile(values.view(np.uint32), (128, 1)))
    assert (rows[:, 2] == expected.view(np.uint32)).all()


def test_a_second_commit_tells_of_what_the_first_did():
    other = "@%first mbarrier.init.shared.b64 [tile + 512], 1;"
    first_commit = COMMIT.replace("[done]", "[tile + 512]")
    ones = np.full((128, 8), 0x3C003C00, np.uint32)
    body = STORED + other + multiply(rest="0") + first_commit + FINISH + LOADED
    assert (run(body, ones, ones, image=ones[:8])[:, :8].view(np.float32) == 16).all()


BEFORE_THE_WAIT = "of tensor memory before the wait for the asynchronous instruction"
AGAIN = "@%p tcgen05.alloc.cta_group::1.sync.aligned.shared::cta.b32 [tile], {};"
RELINQUISH = "@%p tcgen05.relinquish_alloc_permit.cta_group::1.sync.aligned;"


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (STORE + LOADED + FREE, f"reads column 0 {BEFORE_THE_WAIT}"),
        (STORED + multiply() + LOADED + FREE, f"reads column 0 {BEFORE_THE_WAIT}"),
        (STORED + multiply() + COMMIT + "bar.sync 0;" + LOADED + FREE, BEFORE_THE_WAIT),
        (
            STORED + LOAD + "bar.sync 0;" + multiply() + FINISH + FREE,
            f"writes column 0 {BEFORE_THE_WAIT}",
        ),
        (STORE + "tcgen05.wait::st.sync.aligned;" + multiply() + FREE, "in a race with thread 32"),
        (
            STORED + multiply() + "@%first st.shared.b32 [tile], 1;" + FREE,
            "of tile (1,024 bytes) before",
        ),
        (LOADED + FREE, "reads lane 0, column 0 of tensor memory, where nothing was ever written"),
        (
            STORE.replace("%w2", "%w2 + 17") + FREE,
            "column 32 of tensor memory, which is out of bounds",
        ),
        (STORED + FREE + "bar.sync 0;" + LOADED, "which is out of bounds"),
        (STORE.replace("%w2", "%w1") + FREE, "thread 32 of block 0 reaches outside the 32 lanes"),
        (STORED, "allocates 32 columns of tensor memory that are never freed"),
        (FREE + FREE, "which no allocation gave"),
        (RELINQUISH + AGAIN.format(32), "after its block gave up the right to"),
        (AGAIN.format(512), "and for free tensor memory"),
        ("mov.u32 %w3, 48;" + AGAIN.format("%w3"), "not a power of two from 32 to 512"),
        (STORED + multiply(form=7 << 7) + FREE, "is no instruction descriptor of kind::f16"),
    ],
    ids=lambda value: value if ";" not in value else "",
)
def test_hazards(body, message):
    execution, _ = try_body("sm_103a", ALLOCATE + body, threads=128)
    assert execution.verdict == "hazard"
    assert message in execution.message


def test_shift_stays_within_each_warps_lanes():
    given = np.arange(128 * 16, dtype=np.uint32).reshape(128, 16)
    shift = "@%first tcgen05.shift.cta_group::1.down [%w1 + 4];"
    expected = given[:, :8].reshape(4, 32, 8).copy()
    expected[:, :31, 4:] += 16
    rows = run(STORED + shift + FINISH + LOADED, given)
    np.testing.assert_array_equal(rows[:, :8], np.vstack(expected))


@pytest.mark.parametrize(
    ("formats", "expected"),
    [("", 0x41414141), (".b8x16.b4x16_p64", 0x10041004), (".b8x16.b6x16_p32", 0x10140501)],
)
def test_a_copy_of_four_rows_gives_one_to_each_warp(formats, expected):
    copy = f"{describe(8, 8)} @%first tcgen05.cp.cta_group::1.4x256b{formats} [%w1], %d0;"
    rows = run(STORED + copy + FINISH + LOADED, image=b"\x41" * 256)
    assert rows[:, 0].tolist() == [expected, *[0] * 31] * 4


def test_a_form_that_is_not_modelled_is_named():
    product = multiply().replace("mma.", "mma.ws.")
    execution, _ = try_body("sm_103a", ALLOCATE + STORED + product + FINISH + FREE, threads=128)
    assert execution.verdict == "unsupported"
    assert "tcgen05.mma.ws.cta_group::1.kind::f16 is not modelled" in execution.message
