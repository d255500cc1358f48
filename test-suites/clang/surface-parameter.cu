// A surface is passed to a kernel as its 64-bit handle, not as a structure.
// RUN: clang -cc1 -triple nvptx64 -fcuda-is-device -target-cpu sm_75 -target-feature +ptx63 -emit-llvm %s -o - | FileCheck %s --check-prefix=IR
// RUN: %if clang-cir %{ clang -cc1 -triple nvptx64 -fcuda-is-device -target-cpu sm_75 -target-feature +ptx63 -fclangir -emit-llvm %s -o - | FileCheck %s --check-prefix=IR %}
// RUN: clang -cc1 -triple nvptx64 -fcuda-is-device -target-cpu sm_75 -target-feature +ptx63 -O2 -S %s -o - | FileCheck %s
// RUN: %if ptxas-sm_75 %{ clang -cc1 -triple nvptx64 -fcuda-is-device -target-cpu sm_75 -target-feature +ptx63 -O2 -S %s -o - | %ptxas-verify -arch=sm_75 %}
// RUN: %if gpu-sm_75 %{ clang -cc1 -triple nvptx64 -fcuda-is-device -target-cpu sm_75 -target-feature +ptx63 -O2 -S %s -o - | %gpu-run %s %}

// BUFFER: pixels i32[8] = iota 10
// SURFACE: image = pixels dims(4, 2)
// BUFFER: out i32[1]
// LAUNCH: get<<<1, 1>>>(image, out)
// EXPECT: out = 16

#include "Inputs/keywords.h"

template <class T, int Dimensions> struct __attribute__((device_builtin_surface_type)) surface {
  int description[8];
};

__device__ int read(surface<void, 2>, int byte, int row) asm("llvm.nvvm.suld.2d.i32.zero");

// IR: define{{.*}} ptx_kernel void @get(i64
// CHECK-LABEL: .entry get(
// CHECK-NEXT: .param .u64 get_param_0
// CHECK: suld.b.2d.b32.zero
extern "C" __global__ void get(surface<void, 2> image, int *out) { *out = read(image, 2 * sizeof(int), 1); }
