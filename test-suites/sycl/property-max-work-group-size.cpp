// The properties max_work_group_size and max_linear_work_group_size are each a .maxntid.
// REQUIRES: sycl-sm_75 && ptxas-sm_75
// RUN: %sycl %s --cuda-gpu-arch=sm_75 --cuda-feature=+ptx70 > %t.ptx
// RUN: FileCheck %s < %t.ptx
// RUN: %if gpu-sm_75 %{ %gpu-run %s < %t.ptx %}

// BUFFER: out i32[96]
// LAUNCH: _ZTS6shaped<<<1, (16, 4)>>>(out)
// EXPECT: out[0:64] = iota
// LAUNCH: _ZTS6shaped<<<1, (16, 5)>>>(out)
// EXPECT-ERROR: CUDA_ERROR_INVALID_VALUE
// LAUNCH: _ZTS6linear<<<1, (32, 3)>>>(out)
// EXPECT: out = iota
// LAUNCH: _ZTS6linear<<<1, 97>>>(out)
// EXPECT-ERROR: CUDA_ERROR_INVALID_VALUE

#include <sycl/sycl.hpp>

namespace oneapi = sycl::ext::oneapi::experimental;

// CHECK-LABEL: .entry _ZTS6shaped(
// CHECK: )
// CHECK-NEXT: .maxntid 16, 4{{($| )}}
// CHECK-NEXT: {
struct shaped {
  int *out;
  auto get(oneapi::properties_tag) const { return oneapi::properties{oneapi::max_work_group_size<4, 16>}; }
  void operator()(sycl::nd_item<2> item) const {
    out[item.get_local_linear_id()] = item.get_local_linear_id();
  }
};

// CHECK-LABEL: .entry _ZTS6linear(
// CHECK: )
// CHECK-NEXT: .maxntid 96{{($| )}}
// CHECK-NEXT: {
struct linear {
  int *out;
  auto get(oneapi::properties_tag) const { return oneapi::properties{oneapi::max_linear_work_group_size<96>}; }
  void operator()(sycl::nd_item<2> item) const {
    out[item.get_local_linear_id()] = item.get_local_linear_id();
  }
};

int main() {
  sycl::queue queue;
  int *out = sycl::malloc_device<int>(96, queue);
  queue.parallel_for(sycl::nd_range<2>({4, 16}, {4, 16}), shaped{out});
  queue.parallel_for(sycl::nd_range<2>({3, 32}, {3, 32}), linear{out});
}
