// max_work_group_size is a reversed .maxntid, which limits the product of a block's dimensions.
// REQUIRES: sycl-sm_75 && ptxas-sm_75
// RUN: %sycl %s --cuda-gpu-arch=sm_75 --cuda-feature=+ptx70 > %t.ptx
// RUN: FileCheck %s < %t.ptx
// RUN: %if gpu-sm_75 %{ %gpu-run %s < %t.ptx %}

// BUFFER: out i32[64]
// LAUNCH: _ZTS7bounded<<<1, (8, 4, 2)>>>(out)
// EXPECT: out = iota
// LAUNCH: _ZTS7bounded<<<1, (8, 4, 3)>>>(out)
// EXPECT-ERROR: CUDA_ERROR_INVALID_VALUE

#include <sycl/sycl.hpp>

// CHECK-LABEL: .entry _ZTS7bounded(
// CHECK: )
// CHECK-NEXT: .maxntid 8, 4, 2{{($| )}}
// CHECK-NEXT: {
struct bounded {
  int *out;
  [[intel::max_work_group_size(2, 4, 8)]] void operator()(sycl::nd_item<3> item) const {
    out[item.get_local_linear_id()] = item.get_local_linear_id();
  }
};

int main() {
  sycl::queue queue;
  queue.parallel_for(sycl::nd_range<3>({2, 4, 8}, {2, 4, 8}), bounded{sycl::malloc_device<int>(64, queue)});
}
