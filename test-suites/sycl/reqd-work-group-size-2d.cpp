// SYCL's last dimension is CUDA's x, so two dimensions are reversed, and no third is added.
// REQUIRES: sycl-sm_75 && ptxas-sm_75
// RUN: %sycl %s --cuda-gpu-arch=sm_75 --cuda-feature=+ptx70 > %t.ptx
// RUN: FileCheck %s < %t.ptx
// RUN: %if gpu-sm_75 %{ %gpu-run %s < %t.ptx %}

// BUFFER: out i32[32]
// LAUNCH: _ZTS7bounded<<<1, (16, 2)>>>(out)
// EXPECT: out[0:16] = iota 0
// EXPECT: out[16:32] = iota 100
// LAUNCH: _ZTS7bounded<<<1, (2, 16)>>>(out)
// EXPECT-ERROR: CUDA_ERROR_INVALID_VALUE

#include <sycl/sycl.hpp>

// CHECK-LABEL: .entry _ZTS7bounded(
// CHECK: )
// CHECK-NEXT: .reqntid 16, 2{{($| )}}
// CHECK-NEXT: {
struct bounded {
  int *out;
  [[sycl::reqd_work_group_size(2, 16)]] void operator()(sycl::nd_item<2> item) const {
    out[item.get_local_linear_id()] = 100 * item.get_local_id(0) + item.get_local_id(1);
  }
};

int main() {
  sycl::queue queue;
  queue.parallel_for(sycl::nd_range<2>({2, 16}, {2, 16}), bounded{sycl::malloc_device<int>(32, queue)});
}
