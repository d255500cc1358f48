// reqd_work_group_size in one dimension is a .reqntid of one number, and no other block launches.
// REQUIRES: sycl-sm_75 && ptxas-sm_75
// RUN: %sycl %s --cuda-gpu-arch=sm_75 --cuda-feature=+ptx70 > %t.ptx
// RUN: FileCheck %s < %t.ptx
// RUN: %if gpu-sm_75 %{ %gpu-run %s < %t.ptx %}

// BUFFER: out i32[32]
// LAUNCH: _ZTS7bounded<<<1, 32>>>(out)
// EXPECT: out = iota
// LAUNCH: _ZTS7bounded<<<1, 16>>>(out)
// EXPECT-ERROR: CUDA_ERROR_INVALID_VALUE

#include <sycl/sycl.hpp>

// CHECK-LABEL: .entry _ZTS7bounded(
// CHECK: )
// CHECK-NEXT: .reqntid 32{{($| )}}
// CHECK-NEXT: {
struct bounded {
  int *out;
  [[sycl::reqd_work_group_size(32)]] void operator()(sycl::nd_item<1> item) const {
    out[item.get_local_id(0)] = item.get_local_id(0);
  }
};

int main() {
  sycl::queue queue;
  queue.parallel_for(sycl::nd_range<1>(32, 32), bounded{sycl::malloc_device<int>(32, queue)});
}
