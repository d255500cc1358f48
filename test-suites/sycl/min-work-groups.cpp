// min_work_groups_per_cu is .minnctapersm, beside the .maxntid that it needs.
// REQUIRES: sycl-sm_75 && ptxas-sm_75
// RUN: %sycl %s --cuda-gpu-arch=sm_75 --cuda-feature=+ptx70 > %t.ptx
// RUN: FileCheck %s < %t.ptx
// RUN: %if gpu-sm_75 %{ %gpu-run %s < %t.ptx %}

// BUFFER: out i32[64]
// LAUNCH: _ZTS7bounded<<<1, 64>>>(out)
// EXPECT: out = iota
// LAUNCH: _ZTS7bounded<<<1, 65>>>(out)
// EXPECT-ERROR: CUDA_ERROR_INVALID_VALUE

#include <sycl/sycl.hpp>

// CHECK-LABEL: .entry _ZTS7bounded(
// CHECK: )
// CHECK-NEXT: .maxntid 64, 1, 1{{($| )}}
// CHECK-NEXT: .minnctapersm 2{{($| )}}
// CHECK-NEXT: {
struct bounded {
  int *out;
  [[intel::max_work_group_size(1, 1, 64), intel::min_work_groups_per_cu(2)]]
  void operator()(sycl::nd_item<3> item) const {
    out[item.get_local_linear_id()] = item.get_local_linear_id();
  }
};

int main() {
  sycl::queue queue;
  queue.parallel_for(sycl::nd_range<3>({1, 1, 64}, {1, 1, 64}), bounded{sycl::malloc_device<int>(64, queue)});
}
