// Each instance of a kernel template is an entry under its mangled name, with the bound that its argument gives.
// RUN: clang -cc1 -triple nvptx64 -fcuda-is-device -target-cpu sm_75 -target-feature +ptx63 -emit-llvm %s -o - | FileCheck %s --check-prefix=IR
// RUN: %if clang-cir %{ clang -cc1 -triple nvptx64 -fcuda-is-device -target-cpu sm_75 -target-feature +ptx63 -fclangir -emit-llvm %s -o - | FileCheck %s --check-prefix=IR %}
// RUN: clang -cc1 -triple nvptx64 -fcuda-is-device -target-cpu sm_75 -target-feature +ptx63 -O2 -S %s -o - | FileCheck %s
// RUN: %if ptxas-sm_75 %{ clang -cc1 -triple nvptx64 -fcuda-is-device -target-cpu sm_75 -target-feature +ptx63 -O2 -S %s -o - | %ptxas-verify -arch=sm_75 %}
// RUN: %if gpu-sm_75 %{ clang -cc1 -triple nvptx64 -fcuda-is-device -target-cpu sm_75 -target-feature +ptx63 -O2 -S %s -o - | %gpu-run %s %}

// BUFFER: out i32[1]
// LAUNCH: _Z3putILi32EEvPi<<<1, 1>>>(out)
// EXPECT: out = 32
// LAUNCH: _Z3putILi64EEvPi<<<1, 1>>>(out)
// EXPECT: out = 64

#include "Inputs/keywords.h"

template <int N> __global__ void __launch_bounds__(N) put(int *out) { *out = N; }

// IR: define{{.*}} ptx_kernel void @_Z3putILi32EEvPi(
// CHECK-LABEL: .entry _Z3putILi32EEvPi(
// CHECK: .maxntid 32
template __global__ void put<32>(int *);

// IR: define{{.*}} ptx_kernel void @_Z3putILi64EEvPi(
// CHECK-LABEL: .entry _Z3putILi64EEvPi(
// CHECK: .maxntid 64
template __global__ void put<64>(int *);
