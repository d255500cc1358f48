// A pointer parameter is `.ptr .global`, with the alignment of what it points to.
// REQUIRES: sycl-sm_75 && ptxas-sm_75
// RUN: %sycl %s --cuda-gpu-arch=sm_75 --cuda-feature=+ptx70 > %t.ptx
// RUN: FileCheck %s < %t.ptx
// RUN: %if gpu-sm_75 %{ %gpu-run %s < %t.ptx %}

// BUFFER: bytes i8[2] = -3 4
// BUFFER: shorts i16[2] = 300 -400
// BUFFER: floats f32[2] = 0.5 0.25
// BUFFER: sums f64[2]
// LAUNCH: _ZTS3add<<<1, 2>>>(bytes, shorts, floats, sums, i32 1000)
// EXPECT: sums = 1297.5 604.25

#include <sycl/sycl.hpp>

// CHECK-LABEL: .entry _ZTS3add(
// CHECK-NEXT: .param .u64 .ptr .global .align 1 _ZTS3add_param_0,
// CHECK-NEXT: .param .u64 .ptr .global .align 2 _ZTS3add_param_1,
// CHECK-NEXT: .param .u64 .ptr .global .align 4 _ZTS3add_param_2,
// CHECK-NEXT: .param .u64 .ptr .global .align 8 _ZTS3add_param_3,
// CHECK-NEXT: .param .u32 _ZTS3add_param_4
class add;

void submit(const signed char *bytes, const short *shorts, const float *floats, double *sums, int bias) {
  sycl::queue().parallel_for<add>(sycl::nd_range<1>(2, 2), [bytes, shorts, floats, sums, bias](sycl::nd_item<1> item) {
    size_t i = item.get_local_id(0);
    sums[i] = bytes[i] + shorts[i] + floats[i] + bias;
  });
}

int main() {}
