// max_work_groups_per_mp is .maxclusterrank, and a larger cluster is refused.
// REQUIRES: sycl-sm_90 && ptxas-sm_90
// RUN: %sycl %s --cuda-gpu-arch=sm_90 --cuda-feature=+ptx78 > %t.ptx
// RUN: FileCheck %s < %t.ptx
// RUN: %if gpu-sm_90 %{ %gpu-run %s < %t.ptx %}

// BUFFER: out i32[128]
// LAUNCH: _ZTS7bounded<<<4, 32, cluster=2>>>(out)
// EXPECT: out = iota
// LAUNCH: _ZTS7bounded<<<4, 32, cluster=4>>>(out)
// EXPECT-ERROR: CUDA_ERROR_INVALID_CLUSTER_SIZE

#include <sycl/sycl.hpp>

// CHECK-LABEL: .entry _ZTS7bounded(
// CHECK: )
// CHECK-NEXT: .maxntid 32, 1, 1{{($| )}}
// CHECK-NEXT: .minnctapersm 1{{($| )}}
// CHECK-NEXT: .maxclusterrank 2{{($| )}}
// CHECK-NEXT: {
struct bounded {
  int *out;
  [[intel::max_work_group_size(1, 1, 32), intel::min_work_groups_per_cu(1),
    intel::max_work_groups_per_mp(2)]]
  void operator()(sycl::nd_item<3> item) const {
    out[item.get_global_linear_id()] = item.get_global_linear_id();
  }
};

int main() {
  sycl::queue queue;
  queue.parallel_for(sycl::nd_range<3>({1, 1, 128}, {1, 1, 32}), bounded{sycl::malloc_device<int>(128, queue)});
}
