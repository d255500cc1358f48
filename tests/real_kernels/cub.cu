// CUB's block-wide sorts, scans and reductions. Each block of 128 threads takes 512 items.
#include <cub/block/block_load.cuh>
#include <cub/block/block_merge_sort.cuh>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/block/block_store.cuh>

constexpr int THREADS = 128, ITEMS = 4;

template <class T> __device__ void load(const T *from, T (&items)[ITEMS]) {
  using Load = cub::BlockLoad<T, THREADS, ITEMS, cub::BLOCK_LOAD_WARP_TRANSPOSE>;
  __shared__ typename Load::TempStorage storage;
  Load(storage).Load(from + blockIdx.x * THREADS * ITEMS, items);
}

template <class T> __device__ void store(T *to, T (&items)[ITEMS]) {
  using Store = cub::BlockStore<T, THREADS, ITEMS, cub::BLOCK_STORE_TRANSPOSE>;
  __shared__ typename Store::TempStorage storage;
  Store(storage).Store(to + blockIdx.x * THREADS * ITEMS, items);
}

extern "C" __global__ void radix_sort(float *keys, int *values) {
  float key[ITEMS];
  int value[ITEMS];
  load(keys, key);
  load(values, value);
  cub::BlockRadixSort<float, THREADS, ITEMS, int>().Sort(key, value);
  store(keys, key);
  store(values, value);
}

extern "C" __global__ void merge_sort(long long *keys) {
  using Sort = cub::BlockMergeSort<long long, THREADS, ITEMS>;
  __shared__ Sort::TempStorage storage;
  long long key[ITEMS];
  load(keys, key);
  Sort(storage).Sort(key, [](long long a, long long b) { return a > b; });
  store(keys, key);
}

template <cub::BlockScanAlgorithm HOW, class T> __device__ void scan(T *data) {
  T item[ITEMS];
  load(data, item);
  cub::BlockScan<T, THREADS, HOW>().InclusiveSum(item, item);
  store(data, item);
}

extern "C" __global__ void scan_raking(int *data) { scan<cub::BLOCK_SCAN_RAKING>(data); }
extern "C" __global__ void scan_warps(double *data) { scan<cub::BLOCK_SCAN_WARP_SCANS>(data); }

extern "C" __global__ void reduce_sum(const int *data, int *total) {
  int item[ITEMS];
  load(data, item);
  int sum = cub::BlockReduce<int, THREADS>().Sum(item);
  if (threadIdx.x == 0)
    atomicAdd(total, sum);
}

// Only the first `valid` threads' items count.
extern "C" __global__ void reduce_maximum(const float *data, float *maxima, int valid) {
  float item = data[blockIdx.x * THREADS + threadIdx.x];
  auto larger = [](float a, float b) { return a > b ? a : b; };
  float maximum =
      cub::BlockReduce<float, THREADS, cub::BLOCK_REDUCE_RAKING>().Reduce(item, larger, valid);
  if (threadIdx.x == 0)
    maxima[blockIdx.x] = maximum;
}
