// The device side leaves out host functions, and takes the __CUDA_ARCH__ branch of those that are for both.
// RUN: clang -cc1 -triple nvptx64 -fcuda-is-device -target-cpu sm_75 -target-feature +ptx63 -emit-llvm %s -o - | FileCheck %s --check-prefix=IR
// RUN: %if clang-cir %{ clang -cc1 -triple nvptx64 -fcuda-is-device -target-cpu sm_75 -target-feature +ptx63 -fclangir -emit-llvm %s -o - | FileCheck %s --check-prefix=IR %}
// RUN: clang -cc1 -triple nvptx64 -fcuda-is-device -target-cpu sm_75 -target-feature +ptx63 -O2 -S %s -o - | FileCheck %s
// RUN: %if ptxas-sm_75 %{ clang -cc1 -triple nvptx64 -fcuda-is-device -target-cpu sm_75 -target-feature +ptx63 -O2 -S %s -o - | %ptxas-verify -arch=sm_75 %}
// RUN: %if gpu-sm_75 %{ clang -cc1 -triple nvptx64 -fcuda-is-device -target-cpu sm_75 -target-feature +ptx63 -O2 -S %s -o - | %gpu-run %s %}

// BUFFER: out i32[1]
// LAUNCH: report<<<1, 1>>>(out)
// EXPECT: out = 750

#include "Inputs/keywords.h"

// IR-NOT: @on_host
// CHECK-NOT: on_host
extern "C" int on_host() { return 1; }

// IR: define{{.*}} i32 @architecture(
// CHECK: .func (.param .b32 func_retval0) architecture(
// CHECK: [func_retval0], 750;
extern "C" __host__ __device__ int architecture() {
#ifdef __CUDA_ARCH__
  return __CUDA_ARCH__;
#else
  return on_host();
#endif
}

extern "C" __global__ void report(int *out) { *out = architecture(); }
