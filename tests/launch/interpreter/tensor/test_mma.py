"""The forms of `mma` and `wgmma` that no compiler in the proofs emits.

Fragments are filled lane by lane, from the formulas of the ISA and the layouts of CUTLASS.
"""

import itertools

import ml_dtypes
import numpy as np
import pytest

from real_kernels.by_hand import registers, run_body, try_body

LANES = [divmod(lane, 4) for lane in range(32)]
DTYPES = {
    "f16": np.float16,
    "tf32": np.float32,
    "f32": np.float32,
    "s32": np.int32,
    "s8": np.int8,
    "s4": ml_dtypes.int4,
    "e4m3": ml_dtypes.float8_e4m3fn,
    "e3m2": ml_dtypes.float6_e3m2fn,
    "e2m3": ml_dtypes.float6_e2m3fn,
    "e2m1": ml_dtypes.float4_e2m1fn,
}


def words(values, element, is_dense=True):
    """Each row as 32-bit words."""
    data = np.ascontiguousarray(np.array(values, np.float32).astype(DTYPES[element])).view(np.uint8)
    if element in ("s4", "e2m1"):
        data = data[:, ::2] & 15 | data[:, 1::2] << 4 if is_dense else data << 2
    return np.ascontiguousarray(data).view(np.uint32)


def factor(rows):
    """The fragments of A, or of B by columns, from its words."""
    return np.array(
        [
            [rows[r, w] for w in range(t, rows.shape[1], 4) for r in range(g, len(rows), 8)]
            for g, t in LANES
        ]
    )


def sums(matrix):
    """The elements that each lane has of a 16x8 C or D."""
    return np.array([[matrix[g + i // 2 * 8, 2 * t + i % 2] for i in range(4)] for g, t in LANES])


def mma(form, a, b, c, *more, rest="", target="sm_120a"):
    """The body, and the registers that it takes. D comes back in place of C, from %r0 on."""
    starts = np.cumsum([0, c.shape[1], a.shape[1]])
    d, left, right = (registers(at, x.shape[1]) for at, x in zip(starts, (c, a, b), strict=True))
    rest = rest.format(*(f"%r{starts[2] + b.shape[1] + at}" for at in range(len(more))))
    return target, f"mma.{form} {d}, {left}, {right}, {d}{rest};", c, a, b, *more


def sparse(rng, height, k, element):
    """A matrix, its kept half, and a hex digit of metadata for each chunk of each row."""
    run = {"s4": 2, "e2m1": 2}.get(element, 1)
    choices = [(0,), (1,)] if element == "tf32" else list(itertools.combinations(range(4), 2))
    chunk = 2 * run * len(choices[0])
    whole, kept = np.zeros((height, k)), rng.integers(1, 5, (height, k // 2))
    digits = np.zeros((height, k // chunk), np.int64)
    for row, at in np.ndindex(digits.shape):
        places = choices[rng.integers(len(choices))]
        digits[row, at] = (4, 14)[places[0]] if element == "tf32" else places[0] + 4 * places[1]
        columns = [at * chunk + place * run + part for place in places for part in range(run)]
        whole[row, columns] = kept[row, at * chunk // 2 :][: chunk // 2]
    return whole, kept, digits


def metadata(digits, element, selector):
    """A word for each lane. Those that are not selected give what would be refused."""
    givers, found = digits.shape[1] // 4, []
    for g, t in LANES:
        part = t - selector * givers
        if not 0 <= part < givers:
            mine = []
        elif element in ("f16", "tf32"):
            mine = [*digits[g, 4 * part :][:4], *digits[g + 8, 4 * part :][:4]]
        else:
            mine = digits[g + part % 2 * 8, part // 2 * 8 :][:8]
        found.append([sum(int(digit) << 4 * at for at, digit in enumerate(mine))])
    return np.array(found, np.uint32)


@pytest.mark.parametrize(
    ("element", "k", "selector"),
    [
        *(("f16", 16, 3), ("f16", 32, 1), ("tf32", 8, 2), ("tf32", 16, 0)),
        *(("s8", 32, 1), ("s8", 64, 0), ("s4", 64, 1), ("s4", 128, 0), ("e4m3", 64, 0)),
    ],
)
def test_sparse(rng, element, k, selector):
    a, kept, digits = sparse(rng, 16, k, element)
    b, c = rng.integers(-4, 5, (8, k)), rng.integers(-9, 9, (16, 8))
    result = "s32" if element[0] == "s" else "f32"
    form = (
        f"sp::ordered_metadata.sync.aligned.m16n8k{k}.row.col.{result}.{element}.{element}.{result}"
    )
    given = factor(words(kept, element)), factor(words(b, element)), words(sums(c), result)
    rows = run_body(
        *mma(form, *given, metadata(digits, element, selector), rest=f", {{}}, {selector}")
    )
    np.testing.assert_array_equal(rows[:, :4].view(DTYPES[result]), sums(a @ b.T + c))


@pytest.mark.parametrize(
    ("kind", "digit", "is_refused"),
    [("sp", 5, True), ("sp", 1, False), ("sp::ordered_metadata", 1, True)],
)
def test_metadata_with_no_meaning_is_a_hazard(kind, digit, is_refused):
    zeros, word = np.zeros((32, 2), np.uint32), np.full((32, 1), 0x44444440 + digit, np.uint32)
    form = f"{kind}.sync.aligned.m16n8k16.row.col.f16.f16.f16.f16"
    execution, _ = try_body(*mma(form, zeros, zeros, zeros, word, rest=", {}, 0"))
    assert ("metadata has no meaning" in execution.message) == is_refused


@pytest.mark.parametrize(("left", "right"), [("e3m2", "e2m1"), ("e2m1", "e2m3")])
def test_narrow_floats_padded_to_bytes(rng, left, right):
    a, b = (rng.choice((-3, -1.5, 0.5, 1, 6), (height, 32)) for height in (16, 8))
    given = factor(words(a, left, is_dense=False)), factor(words(b, right, is_dense=False))
    form = f"sync.aligned.m16n8k32.row.col.kind::f8f6f4.f32.{left}.{right}.f32"
    rows = run_body(*mma(form, *given, np.zeros((32, 4), np.uint32)))
    np.testing.assert_array_equal(rows[:, :4].view(np.float32), sums(a @ b.T))


@pytest.mark.parametrize(("modifier", "expected"), [("", -(2**31) + 30), (".satfinite", 2**31 - 1)])
def test_integer_overflow(modifier, expected):
    ones, c = np.full((32, 1), 0x11111111, np.uint32), np.full((32, 2), 2**31 - 2, np.uint32)
    rows = run_body(*mma(f"sync.aligned.m8n8k32.row.col{modifier}.s32.u4.s4.s32", ones, ones, c))
    assert (rows[:, :2].view(np.int32) == expected).all()


def test_tf32_ignores_the_low_13_bits():
    a, b = words([[1 + 2**-10 + 2**-11] * 2] * 32, "f32"), words([[1]] * 32, "f32")
    c = np.zeros((32, 4), np.uint32)
    rows = run_body(*mma("sync.aligned.m16n8k4.row.col.f32.tf32.tf32.f32", a, b, c))
    assert (rows[:, :4].view(np.float32) == 4 + 2**-8).all()


@pytest.mark.parametrize(("mode", "expected"), [("rn", 1), ("rp", 1 + 2**-50), ("rz", 1)])
def test_doubles_round_after_each_product(mode, expected):
    tiny, c = np.full((32, 1), 2.0**-40).view(np.uint64), np.ones((32, 2)).view(np.uint64)
    rows = run_body(*mma(f"sync.aligned.m8n8k4.row.col.f64.f64.f64.f64.{mode}", tiny, tiny, c))
    assert (rows[:, :2].view(float) == expected).all()


@pytest.mark.parametrize("orders", ["row.col", "col.row", "row.row", "col.col"])
def test_four_products_at_once(rng, orders):
    a, b = rng.integers(-4, 5, (4, 8, 4)), rng.integers(-4, 5, (4, 4, 8))
    c = rng.integers(-9, 9, (4, 8, 8))
    left, right, addend, expected = [], [], [], []
    for lane in range(32):
        q, t, low = lane // 4 % 4, lane % 4, 4 * (lane >= 16)
        left.append(a[q, low + t] if orders[:3] == "row" else a[q, low : low + 4, t])
        right.append(b[q, :, low + t] if orders[4:] == "col" else b[q, t, low : low + 4])
        cells = [(q, (lane & 1) + (i & 2) + low, (i & 4) + (lane & 2) + (i & 1)) for i in range(8)]
        addend.append([c[cell] for cell in cells])
        expected.append([(a @ b + c)[cell] for cell in cells])
    given = words(left, "f16"), words(right, "f16"), words(addend, "f32")
    rows = run_body(*mma(f"sync.aligned.m8n8k4.{orders}.f32.f16.f16.f32", *given, target="sm_90"))
    np.testing.assert_array_equal(rows[:, :8].view(np.float32), expected)


def test_part_of_a_warp_cannot_multiply():
    zeros = np.zeros((32, 1), np.uint32)
    target, body, *given = mma(
        "sync.aligned.m8n8k16.row.col.s32.s8.s8.s32", zeros, zeros, zeros.repeat(2, axis=1)
    )
    execution, _ = try_body(target, f"@!%first {body}", *given)
    assert execution.verdict == "hazard"
    assert "all 32 threads of its warp" in execution.message


# B has 8 columns, so each 16 bytes along K are one block of 128 bytes.
DESCRIBE_TILE = "shr.u32 %w0, %tile, 4; mov.b64 %d0, {%w0, 8}; or.b64 %d0, %d0, 8 << 16;"


def wgmma(form, rest, before="wgmma.fence.sync.aligned;", after="wgmma.wait_group.sync.aligned 0;"):
    return f"""{DESCRIBE_TILE} {before}
        wgmma.mma_async.{form} {registers(0, 4)}, {registers(4, 4)}, %d0, {rest};
        wgmma.commit_group.sync.aligned; {after}"""


def in_blocks(columns):
    return columns.reshape(8, -1, 4).swapaxes(0, 1).tobytes()


def by_warps(deal, matrix):
    return np.vstack([deal(part) for part in np.split(matrix, 4)])


@pytest.mark.parametrize(
    ("element", "k", "rest", "sign"),
    [("f16", 32, "1, 1, -1, 1, 0", -1), ("tf32", 16, "0, 1, -1, -1", 1), ("s8", 64, "0, 1", 1)],
)
def test_sparse_wgmma(rng, element, k, rest, sign):
    a, kept, digits = sparse(rng, 64, k, element)
    b, c = rng.integers(-4, 5, (8, k)), rng.integers(-9, 9, (64, 8))
    result = "s32" if element == "s8" else "f32"
    rows = run_body(
        "sm_90a",
        wgmma(f"sp.sync.aligned.m64n8k{k}.{result}.{element}.{element}", f"%r8, {rest}"),
        words(by_warps(sums, c), result),
        by_warps(factor, words(kept, element)),
        by_warps(lambda part: metadata(part, element, int(rest[0])), digits),
        image=in_blocks(words(b, element)),
        threads=128,
    )
    expected = by_warps(sums, sign * a @ b.T + c)
    np.testing.assert_array_equal(rows[:, :4].view(DTYPES[result]), expected)


WAIT_FOR_ALL_BUT_ONE = "wgmma.wait_group.sync.aligned 1;"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"before": ""}, "multiplies with no wgmma.fence before"),
        ({"after": ""}, "reads %r0 before waiting for the asynchronous result"),
        ({"after": WAIT_FOR_ALL_BUT_ONE}, "reads %r0 before waiting for the asynchronous result"),
        ({"after": "bar.sync 0; st.shared.b32 [tile], 1;"}, "before the wait for the asynchronous"),
        ({"before": "wgmma.fence.sync.aligned; @%first st.shared.b32 [tile + 16], 1;"}, "thread 0"),
        ({"before": "wgmma.fence.sync.aligned; add.u64 %d0, %d0, 56;"}, "out of bounds"),
        ({"before": "wgmma.fence.sync.aligned; @%first add.u64 %d0, %d0, 8;"}, "unlike the rest"),
    ],
)
def test_hazards_of_wgmma(change, message):
    body = wgmma("sync.aligned.m64n8k16.f32.f16.f16", "1, 1, 1, 0", **change)
    execution, _ = try_body("sm_90a", body, threads=128)
    assert execution.verdict == "hazard"
    assert message in execution.message


def test_an_empty_group_counts_towards_a_wait():
    after = f"wgmma.commit_group.sync.aligned; {WAIT_FOR_ALL_BUT_ONE}"
    body = wgmma("sync.aligned.m64n8k256.s32.b1.b1.and.popc", "0", after=after)
    given = np.full((128, 8), 0x0F0F0F0F, np.uint32)
    rows = run_body("sm_90a", body, given, image=b"\x13" * 256, threads=128)
    assert (rows[:, :4] == 64).all()
