// A local accessor is an offset into dynamic shared memory, and a group barrier orders its use.
// REQUIRES: sycl-sm_75 && ptxas-sm_75
// RUN: %sycl %s --cuda-gpu-arch=sm_75 --cuda-feature=+ptx70 > %t.ptx
// RUN: FileCheck %s < %t.ptx
// RUN: %if gpu-sm_75 %{ %gpu-run %s < %t.ptx %}

// BUFFER: data i32[64] = iota
// LAUNCH: _ZTS7reverse<<<1, 64, 272>>>(u32 16, data)
// EXPECT: data = iota 63 -1

#include <sycl/sycl.hpp>

// CHECK: .extern .shared .align 4 .b8 _ZTS7reverse_shared_mem[];
// CHECK-LABEL: .entry _ZTS7reverse(
// CHECK-NEXT: .param .u32
// CHECK: st.shared
// CHECK: {{bar|barrier}}.sync 0;
// CHECK: ld.shared
// CHECK: ret;
class reverse;

int main() {
  sycl::queue queue;
  int *data = sycl::malloc_device<int>(64, queue);
  queue.submit([&](sycl::handler &handler) {
    sycl::local_accessor<int> tile(64, handler);
    handler.parallel_for<reverse>(sycl::nd_range<1>(64, 64), [tile, data](sycl::nd_item<1> item) {
      size_t i = item.get_local_id(0);
      tile[i] = data[i];
      sycl::group_barrier(item.get_group());
      data[i] = tile[63 - i];
    });
  });
}
