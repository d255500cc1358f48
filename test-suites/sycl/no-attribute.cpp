// A kernel with no attribute has no directive, so blocks of any size launch.
// REQUIRES: sycl-sm_75 && ptxas-sm_75
// RUN: %sycl %s --cuda-gpu-arch=sm_75 --cuda-feature=+ptx70 > %t.ptx
// RUN: FileCheck %s < %t.ptx
// RUN: %if gpu-sm_75 %{ %gpu-run %s < %t.ptx %}

// BUFFER: out i32[1024]
// LAUNCH: _ZTS9unbounded<<<3, 7>>>(out)
// EXPECT: out[0:21] = iota
// LAUNCH: _ZTS9unbounded<<<1, 1024>>>(out)
// EXPECT: out = iota

#include <sycl/sycl.hpp>

// CHECK-LABEL: .entry _ZTS9unbounded(
// CHECK-NOT: {{\.(reqntid|maxntid|minnctapersm|maxclusterrank|maxnreg)}}
// CHECK: st.global
struct unbounded {
  int *out;
  void operator()(sycl::nd_item<1> item) const { out[item.get_global_id(0)] = item.get_global_id(0); }
};

int main() {
  sycl::queue queue;
  queue.parallel_for(sycl::nd_range<1>(1024, 1024), unbounded{sycl::malloc_device<int>(1024, queue)});
}
