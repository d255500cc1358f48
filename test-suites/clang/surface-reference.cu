// A surface reference is a 64-bit handle on the device, whatever its C++ type holds.
// RUN: clang -cc1 -triple nvptx64 -fcuda-is-device -target-cpu sm_75 -target-feature +ptx63 -emit-llvm %s -o - | FileCheck %s --check-prefix=IR
// RUN: %if clang-cir %{ clang -cc1 -triple nvptx64 -fcuda-is-device -target-cpu sm_75 -target-feature +ptx63 -fclangir -emit-llvm %s -o - | FileCheck %s --check-prefix=IR %}
// RUN: clang -cc1 -triple nvptx64 -fcuda-is-device -target-cpu sm_75 -target-feature +ptx63 -O2 -S %s -o - | FileCheck %s
// RUN: %if ptxas-sm_75 %{ clang -cc1 -triple nvptx64 -fcuda-is-device -target-cpu sm_75 -target-feature +ptx63 -O2 -S %s -o - | %ptxas-verify -arch=sm_75 %}

// Only a host program can bind a reference, so surface-parameter.cu has the launch.

#include "Inputs/keywords.h"

template <class T, int Dimensions> struct __attribute__((device_builtin_surface_type)) surface {
  int description[8];
};

// IR: @image = {{.*}}addrspace(1) {{.*}}global i64
// CHECK: .global .surfref image;
surface<void, 2> image;

__device__ int read(surface<void, 2>, int byte, int row) asm("llvm.nvvm.suld.2d.i32.zero");

// CHECK-LABEL: .entry get(
// CHECK: suld.b.2d.b32.zero {{.*}}, [image,
extern "C" __global__ void get(int *out) { *out = read(image, 4, 1); }
