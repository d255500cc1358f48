// __device__, __constant__ and __shared__ variables each land in their own state space.
// RUN: clang -cc1 -triple nvptx64 -fcuda-is-device -target-cpu sm_75 -target-feature +ptx63 -emit-llvm %s -o - | FileCheck %s --check-prefix=IR
// RUN: %if clang-cir %{ clang -cc1 -triple nvptx64 -fcuda-is-device -target-cpu sm_75 -target-feature +ptx63 -fclangir -emit-llvm %s -o - | FileCheck %s --check-prefix=IR %}
// RUN: clang -cc1 -triple nvptx64 -fcuda-is-device -target-cpu sm_75 -target-feature +ptx63 -O2 -S %s -o - | FileCheck %s
// RUN: %if ptxas-sm_75 %{ clang -cc1 -triple nvptx64 -fcuda-is-device -target-cpu sm_75 -target-feature +ptx63 -O2 -S %s -o - | %ptxas-verify -arch=sm_75 %}
// RUN: %if gpu-sm_75 %{ clang -cc1 -triple nvptx64 -fcuda-is-device -target-cpu sm_75 -target-feature +ptx63 -O2 -S %s -o - | %gpu-run %s %}

// Each thread gets the other's value, times 3, plus 100.
// BUFFER: x i32[2] = 1 2
// LAUNCH: mix<<<1, 2>>>(x)
// EXPECT: x = 106 103

#include "Inputs/keywords.h"

// IR-DAG: @offset = {{.*}}addrspace(1) externally_initialized global i32 100
// CHECK-DAG: .global .align 4 .u32 offset = 100;
__device__ int offset = 100;
// IR-DAG: @scale = {{.*}}addrspace(4) externally_initialized {{constant|global}} i32 3
// CHECK-DAG: .const .align 4 .u32 scale = 3;
__constant__ int scale = 3;
// IR-DAG: @tile = {{.*}}addrspace(3) global [2 x i32]
// CHECK-DAG: .shared .align 4 .b8 tile[8];
__shared__ int tile[2];

extern "C" __global__ void mix(int *x) {
  int me = __nvvm_read_ptx_sreg_tid_x();
  tile[me] = x[me];
  __syncthreads();
  x[me] = tile[me ^ 1] * scale + offset;
}
