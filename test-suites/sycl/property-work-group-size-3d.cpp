// The property work_group_size in three dimensions, which shares the attribute's bug.
// REQUIRES: sycl-sm_75 && ptxas-sm_75
// XFAIL: sycl-bug-reqntid-3d
// RUN: %sycl %s --cuda-gpu-arch=sm_75 --cuda-feature=+ptx70 > %t.ptx
// RUN: FileCheck %s < %t.ptx
// RUN: %if gpu-sm_75 %{ %gpu-run %s < %t.ptx %}

// BUFFER: out i32[105]
// LAUNCH: _ZTS7bounded<<<1, (7, 5, 3)>>>(out)
// EXPECT: out[0:9] = 0 1 2 3 4 5 6 10 11
// EXPECT: out[35] = 100
// EXPECT: out[104] = 246
// LAUNCH: _ZTS7bounded<<<1, (3, 5, 7)>>>(out)
// EXPECT-ERROR: CUDA_ERROR_INVALID_VALUE

#include <sycl/sycl.hpp>

namespace oneapi = sycl::ext::oneapi::experimental;

// CHECK-LABEL: .entry _ZTS7bounded(
// CHECK: )
// CHECK-NEXT: .reqntid 7, 5, 3{{($| )}}
// CHECK-NEXT: {
struct bounded {
  int *out;
  auto get(oneapi::properties_tag) const { return oneapi::properties{oneapi::work_group_size<3, 5, 7>}; }
  void operator()(sycl::nd_item<3> item) const {
    sycl::id<3> at = item.get_local_id();
    out[item.get_local_linear_id()] = 100 * at[0] + 10 * at[1] + at[2];
  }
};

int main() {
  sycl::queue queue;
  queue.parallel_for(sycl::nd_range<3>({3, 5, 7}, {3, 5, 7}), bounded{sycl::malloc_device<int>(105, queue)});
}
