// group_local_memory is static shared memory, here for the sums of two sub-groups' shuffles.
// REQUIRES: sycl-sm_75 && ptxas-sm_75
// RUN: %sycl %s --cuda-gpu-arch=sm_75 --cuda-feature=+ptx70 > %t.ptx
// RUN: FileCheck %s < %t.ptx
// RUN: %if gpu-sm_75 %{ %gpu-run %s < %t.ptx %}

// BUFFER: data i32[64] = iota
// LAUNCH: _ZTS5total<<<1, 64>>>(data)
// EXPECT: data = fill 2016
// LAUNCH: _ZTS5total<<<1, 32>>>(data)
// EXPECT-ERROR: CUDA_ERROR_INVALID_VALUE

#include <sycl/sycl.hpp>

// CHECK: .shared .align 4 .b8 {{.*}}[8];
// CHECK-LABEL: .entry _ZTS5total(
// CHECK: shfl.sync
// CHECK: st.shared
// CHECK: {{bar|barrier}}.sync 0;
// CHECK: ld.shared
struct total {
  int *data;
  [[sycl::reqd_work_group_size(64)]] void operator()(sycl::nd_item<1> item) const {
    auto &sums = *sycl::ext::oneapi::group_local_memory_for_overwrite<int[2]>(item.get_group());
    sycl::sub_group warp = item.get_sub_group();
    int sum = sycl::reduce_over_group(warp, data[item.get_local_id(0)], sycl::plus<>());
    if (warp.leader())
      sums[warp.get_group_linear_id()] = sum;
    sycl::group_barrier(item.get_group());
    data[item.get_local_id(0)] = sums[0] + sums[1];
  }
};

int main() {
  sycl::queue queue;
  queue.parallel_for(sycl::nd_range<1>(64, 64), total{sycl::malloc_device<int>(64, queue)});
}
