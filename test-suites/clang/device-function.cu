// A __device__ function keeps the plain calling convention and stays a .func.
// RUN: clang -cc1 -triple nvptx64 -fcuda-is-device -target-cpu sm_75 -target-feature +ptx63 -emit-llvm %s -o - | FileCheck %s --check-prefix=IR
// RUN: %if clang-cir %{ clang -cc1 -triple nvptx64 -fcuda-is-device -target-cpu sm_75 -target-feature +ptx63 -fclangir -emit-llvm %s -o - | FileCheck %s --check-prefix=IR %}
// RUN: clang -cc1 -triple nvptx64 -fcuda-is-device -target-cpu sm_75 -target-feature +ptx63 -O2 -S %s -o - | FileCheck %s
// RUN: %if ptxas-sm_75 %{ clang -cc1 -triple nvptx64 -fcuda-is-device -target-cpu sm_75 -target-feature +ptx63 -O2 -S %s -o - | %ptxas-verify -arch=sm_75 %}
// RUN: %if gpu-sm_75 %{ clang -cc1 -triple nvptx64 -fcuda-is-device -target-cpu sm_75 -target-feature +ptx63 -O2 -S %s -o - | %gpu-run %s %}

// BUFFER: x i32[1] = 6
// LAUNCH: apply<<<1, 1>>>(x)
// EXPECT: x = 36

#include "Inputs/keywords.h"

// IR: define {{(dso_local )?(noundef )?}}i32 @square(
// CHECK: .visible .func (.param .b32 func_retval0) square(
extern "C" __device__ __attribute__((noinline)) int square(int value) { return value * value; }

// IR: define{{.*}} ptx_kernel void @apply(
// IR: call {{(noundef )?}}i32 @square(
// CHECK: .visible .entry apply(
// CHECK: call.uni (retval0), square,
extern "C" __global__ void apply(int *x) { *x = square(*x); }
