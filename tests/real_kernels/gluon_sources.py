"""Kernels in Gluon, Triton's lower language, for what Triton never chooses by itself."""

from triton.experimental import gluon
from triton.experimental.gluon import language as gl
from triton.experimental.gluon.language.nvidia import blackwell
from triton.experimental.gluon.language.nvidia.blackwell import TensorMemoryLayout, mbarrier, tma


@gluon.jit
def places(HEIGHT: gl.constexpr, WIDTH: gl.constexpr, LAYOUT: gl.constexpr):
    """The index of each element of a matrix that is stored by rows."""
    rows = gl.arange(0, HEIGHT, gl.SliceLayout(1, LAYOUT))
    columns = gl.arange(0, WIDTH, gl.SliceLayout(0, LAYOUT))
    return rows[:, None] * WIDTH + columns[None, :]


@gluon.jit
def new_barrier():
    barrier = mbarrier.allocate_mbarrier()
    mbarrier.init(barrier, count=1)
    return barrier


@gluon.jit
def through_tensor_memory(x, out, WIDTH: gl.constexpr, STORE: gl.constexpr, LOAD: gl.constexpr):
    """out = x, 128 rows stored in one shape and loaded in another."""
    layout: gl.constexpr = TensorMemoryLayout((128, WIDTH), col_stride=1)
    tile = blackwell.allocate_tensor_memory(gl.float32, (128, WIDTH), layout)
    storing: gl.constexpr = tile.get_reg_layout(instr_variant=STORE)
    loading: gl.constexpr = tile.get_reg_layout(instr_variant=LOAD)
    tile.store(gl.load(x + places(128, WIDTH, storing)))
    gl.store(out + places(128, WIDTH, loading), tile.load(loading))


@gluon.jit
def row_maxima(x, out, WIDTH: gl.constexpr, SWIZZLE: gl.constexpr):
    """The largest size in each of 128 rows, which reach tensor memory from shared memory."""
    layout: gl.constexpr = TensorMemoryLayout((128, WIDTH), col_stride=1)
    tile = blackwell.allocate_tensor_memory(gl.float32, (128, WIDTH), layout)
    values = gl.load(x + places(128, WIDTH, tile.get_reg_layout()))
    staged = gl.allocate_shared_memory(
        gl.float32, (128, WIDTH), gl.NVMMASharedLayout(SWIZZLE, 32), values
    )
    copied = new_barrier()
    blackwell.fence_async_shared()
    blackwell.tcgen05_copy(staged, tile)
    blackwell.tcgen05_commit(copied)
    mbarrier.wait(copied, 0)
    values, maxima = tile.load_max(abs=True)
    gl.store(out + places(128, WIDTH, values.type.layout), values / maxima[:, None])


@gluon.jit
def paired_matmul(a, b, c, M: gl.constexpr, N: gl.constexpr, K: gl.constexpr):
    """c = a @ b by one instruction for two blocks, which each hold half of a, b and c."""
    by_rows: gl.constexpr = gl.NVMMASharedLayout(64, 16, cga_layout=((1, 0),))
    by_columns: gl.constexpr = gl.NVMMASharedLayout(64, 16, cga_layout=((0, 1),))
    a_map = tma.make_tensor_descriptor(a, [M, K], [K, 1], [M, K], by_rows)
    b_map = tma.make_tensor_descriptor(b, [K, N], [N, 1], [K, N], by_columns)
    left = gl.allocate_shared_memory(gl.float16, (M, K), by_rows)
    right = gl.allocate_shared_memory(gl.float16, (K, N), by_columns)
    loaded = mbarrier.allocate_mbarrier(two_ctas=True)
    mbarrier.init(loaded, count=1)
    multiplied = new_barrier()
    mbarrier.expect(loaded, a_map.nbytes_per_cta + b_map.nbytes_per_cta)
    tma.async_load(a_map, [0, 0], loaded, left)
    tma.async_load(b_map, [0, 0], loaded, right)
    mbarrier.wait(loaded, 0, deps=[left, right])
    layout: gl.constexpr = TensorMemoryLayout((M // 2, N), 1, ((1, 0),), two_ctas=True)
    total = blackwell.allocate_tensor_memory(gl.float32, (M, N), layout)
    blackwell.tcgen05_mma(left, right, total, use_acc=False, mbarriers=[multiplied])
    mbarrier.wait(multiplied, 0, deps=[left, right])
    gl.store(c + places(M, N, total.get_reg_layout()), total.load())


@gluon.jit
def broadcast(x, out, HEIGHT: gl.constexpr, WIDTH: gl.constexpr, SIZE: gl.constexpr):
    """Two blocks get the same box, with NaNs past the edges, and each stores half of it."""
    layout: gl.constexpr = gl.NVMMASharedLayout(128, 32, cga_layout=((0, 0),))
    source = tma.make_tensor_descriptor(x, [HEIGHT, WIDTH], [WIDTH, 1], [SIZE, SIZE], layout, "nan")
    box = gl.allocate_shared_memory(gl.float32, (SIZE, SIZE), layout)
    loaded = new_barrier()
    mbarrier.expect(loaded, source.nbytes_per_cta)
    tma.async_load(source, [0, 0], loaded, box, multicast=True)
    mbarrier.wait(loaded, 0, deps=[box])
    halves: gl.constexpr = gl.BlockedLayout([1, 1], [1, 32], [4, 1], [1, 0], ((1, 0),))
    gl.store(out + places(SIZE, SIZE, halves), box.load(halves))
