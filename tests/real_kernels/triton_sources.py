"""The Triton kernels. Triton reads their source, so they must stand in a file."""

import triton
import triton.language as tl


@triton.jit
def tile_of(base, rows, columns, height, width, TRANSPOSED: tl.constexpr):
    """Load part of a height x width matrix, with zeros beyond its edges."""
    if TRANSPOSED:
        offsets = rows[:, None] + columns[None, :] * height
    else:
        offsets = rows[:, None] * width + columns[None, :]
    inside = (rows[:, None] < height) & (columns[None, :] < width)
    return tl.load(base + offsets, mask=inside, other=0.0)


@triton.jit
def matmul(
    a, b, c, m, n, k,
    BM: tl.constexpr, BN: tl.constexpr, BK: tl.constexpr, TA: tl.constexpr, TB: tl.constexpr,
):  # fmt: skip
    """c = a @ b. TA and TB say that the matrix is stored by columns."""
    rows = tl.program_id(0) * BM + tl.arange(0, BM)
    columns = tl.program_id(1) * BN + tl.arange(0, BN)
    total = tl.zeros((BM, BN), c.dtype.element_ty)
    for start in range(0, k, BK):
        inner = start + tl.arange(0, BK)
        left = tile_of(a, rows, inner, m, k, TA)
        right = tile_of(b, inner, columns, k, n, TB)
        total = tl.dot(left, right, total, out_dtype=c.dtype.element_ty)
    inside = (rows[:, None] < m) & (columns[None, :] < n)
    tl.store(c + rows[:, None] * n + columns[None, :], total, mask=inside)


@triton.jit
def matmul_by_descriptors(
    a, b, c, m, n, k, BM: tl.constexpr, BN: tl.constexpr, BK: tl.constexpr, SPLIT: tl.constexpr
):
    """c += a @ b through tensor maps that the kernel builds. SPLIT gives warps their own jobs."""
    left = tl.make_tensor_descriptor(a, [m, k], [k, 1], [BM, BK])
    right = tl.make_tensor_descriptor(b, [k, n], [n, 1], [BK, BN])
    out = tl.make_tensor_descriptor(c, [m, n], [n, 1], [BM, BN])
    row, column = tl.program_id(0) * BM, tl.program_id(1) * BN
    total = tl.zeros((BM, BN), tl.float32)
    for step in tl.range(tl.cdiv(k, BK), warp_specialize=SPLIT):
        total = tl.dot(left.load([row, step * BK]), right.load([step * BK, column]), total)
    out.atomic_add([row, column], total)


@triton.jit
def gather_rows(table, chosen, out, height, ROWS: tl.constexpr, WIDTH: tl.constexpr):
    """out[chosen[i] + 1] = table[chosen[i]], through tensor maps."""
    source = tl.make_tensor_descriptor(table, [height, WIDTH], [WIDTH, 1], [1, WIDTH])
    target = tl.make_tensor_descriptor(out, [height, WIDTH], [WIDTH, 1], [1, WIDTH])
    rows = tl.load(chosen + tl.arange(0, ROWS))
    target.scatter(source.gather(rows, 0), rows + 1, 0)


@triton.jit
def scaled_matmul(
    a, a_scales, b, b_scales, c,
    M: tl.constexpr, N: tl.constexpr, K: tl.constexpr, FORMAT: tl.constexpr, GROUP: tl.constexpr,
):  # fmt: skip
    """c = a @ b.T, where each GROUP elements of a row share a scale."""
    BYTES: tl.constexpr = K // 2 if FORMAT == "e2m1" else K
    rows, columns = tl.arange(0, M), tl.arange(0, N)
    inner, groups = tl.arange(0, BYTES), tl.arange(0, K // GROUP)
    left = tl.load(a + rows[:, None] * BYTES + inner[None, :])
    right = tl.load(b + columns[None, :] * BYTES + inner[:, None])
    left_scales = tl.load(a_scales + rows[:, None] * (K // GROUP) + groups[None, :])
    right_scales = tl.load(b_scales + columns[:, None] * (K // GROUP) + groups[None, :])
    total = tl.dot_scaled(left, left_scales, FORMAT, right, right_scales, FORMAT)
    tl.store(c + rows[:, None] * N + columns[None, :], total)


@triton.jit
def attention(q, k, v, out, length, BM: tl.constexpr, BN: tl.constexpr, D: tl.constexpr):
    """Causal attention of one head, with a running softmax. `length` is a multiple of BM."""
    rows = tl.program_id(0) * BM + tl.arange(0, BM)
    features = tl.arange(0, D)
    queries = tl.load(q + rows[:, None] * D + features[None, :])
    peak = tl.full((BM,), float("-inf"), tl.float32)
    mass = tl.zeros((BM,), tl.float32)
    total = tl.zeros((BM, D), tl.float32)
    for start in range(0, length, BN):
        columns = start + tl.arange(0, BN)
        at = columns[:, None] * D + features[None, :]
        scores = tl.dot(queries, tl.trans(tl.load(k + at))) * D**-0.5
        scores = tl.where(columns[None, :] <= rows[:, None], scores, float("-inf"))
        new_peak = tl.maximum(peak, tl.max(scores, 1))
        weights = tl.exp(scores - new_peak[:, None])
        decay = tl.exp(peak - new_peak)
        mass = mass * decay + tl.sum(weights, 1)
        total = tl.dot(weights.to(tl.float16), tl.load(v + at), total * decay[:, None])
        peak = new_peak
    tl.store(out + rows[:, None] * D + features[None, :], (total / mass[:, None]).to(tl.float16))


@triton.jit
def softmax(x, out, width, BLOCK: tl.constexpr):
    """The softmax of each row."""
    columns = tl.arange(0, BLOCK)
    at = tl.program_id(0) * width + columns
    row = tl.load(x + at, mask=columns < width, other=float("-inf"))
    weights = tl.exp(row - tl.max(row, 0))
    tl.store(out + at, weights / tl.sum(weights, 0), mask=columns < width)
