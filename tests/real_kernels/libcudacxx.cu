// libcu++'s barriers, pipelines and locks, and cooperative groups. Blocks have 128 threads.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/pipeline>
#pragma nv_diag_suppress static_var_with_dynamic_init

namespace cg = cooperative_groups;
constexpr int THREADS = 128, ROWS = 5;

// Each of these two gives the sum of ROWS rows, reversed, and copies the rows asynchronously.
extern "C" __global__ void through_barrier(const int *rows, int *sums) {
  __shared__ alignas(16) int row[THREADS];
  __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
  auto block = cg::this_thread_block();
  if (threadIdx.x == 0)
    init(&barrier, THREADS);
  block.sync();
  int sum = 0;
  for (int at = 0; at < ROWS; ++at) {
    cuda::memcpy_async(block, row, rows + at * THREADS, cuda::aligned_size_t<16>(sizeof row), barrier);
    barrier.arrive_and_wait();
    sum += row[THREADS - 1 - threadIdx.x];
    barrier.arrive_and_wait();
  }
  sums[threadIdx.x] = sum;
}

extern "C" __global__ void through_pipeline(const int *rows, int *sums) {
  __shared__ int stages[2][THREADS];
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
  auto block = cg::this_thread_block();
  auto pipeline = cuda::make_pipeline(block, &state);
  int sum = 0;
  for (int used = 0, fetched = 0; used < ROWS; ++used) {
    for (; fetched < ROWS && fetched < used + 2; ++fetched) {
      pipeline.producer_acquire();
      cuda::memcpy_async(block, stages[fetched % 2], rows + fetched * THREADS, sizeof *stages, pipeline);
      pipeline.producer_commit();
    }
    pipeline.consumer_wait();
    sum += stages[used % 2][THREADS - 1 - threadIdx.x];
    pipeline.consumer_release();
  }
  sums[threadIdx.x] = sum;
}

// Each odd item becomes the sum of the odd items of its warp up to it, and each even one the
// largest of the even items of its warp.
extern "C" __global__ void by_parity(int *items) {
  int item = items[threadIdx.x];
  auto alike = cg::binary_partition(cg::tiled_partition<32>(cg::this_thread_block()), item & 1);
  items[threadIdx.x] =
      item & 1 ? cg::inclusive_scan(alike, item) : cg::reduce(alike, item, cg::greater<int>());
}

extern "C" __global__ void under_lock(const int *items, int *total) {
  __shared__ int lock, sum;
  if (threadIdx.x == 0)
    lock = sum = 0;
  __syncthreads();
  cuda::atomic_ref<int, cuda::thread_scope_block> held(lock);
  while (held.exchange(1, cuda::memory_order_acquire)) {
  }
  sum += items[threadIdx.x];
  held.store(0, cuda::memory_order_release);
  __syncthreads();
  if (threadIdx.x == 0)
    *total = sum;
}
