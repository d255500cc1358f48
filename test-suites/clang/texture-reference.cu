// A texture reference is a 64-bit handle on the device, whatever its C++ type holds.
// RUN: clang -cc1 -triple nvptx64 -fcuda-is-device -target-cpu sm_75 -target-feature +ptx63 -emit-llvm %s -o - | FileCheck %s --check-prefix=IR
// RUN: %if clang-cir %{ clang -cc1 -triple nvptx64 -fcuda-is-device -target-cpu sm_75 -target-feature +ptx63 -fclangir -emit-llvm %s -o - | FileCheck %s --check-prefix=IR %}
// RUN: clang -cc1 -triple nvptx64 -fcuda-is-device -target-cpu sm_75 -target-feature +ptx63 -O2 -S %s -o - | FileCheck %s
// RUN: %if ptxas-sm_75 %{ clang -cc1 -triple nvptx64 -fcuda-is-device -target-cpu sm_75 -target-feature +ptx63 -O2 -S %s -o - | %ptxas-verify -arch=sm_75 %}

// Only a host program can bind a reference, so texture-parameter.cu has the launch.

#include "Inputs/keywords.h"

template <class T, int Dimensions, int Mode> struct __attribute__((device_builtin_texture_type)) texture {
  int description[8];
};

// IR: @image = {{.*}}addrspace(1) {{.*}}global i64
// CHECK: .global .texref image;
texture<float, 2, 0> image;

__device__ int width(texture<float, 2, 0>) asm("llvm.nvvm.txq.width");

// CHECK-LABEL: .entry measure(
// CHECK: txq.width.b32 {{.*}}, [image];
extern "C" __global__ void measure(int *out) { *out = width(image); }
