// One argument of __launch_bounds__ limits the block, and the GPU refuses a larger one.
// RUN: clang -cc1 -triple nvptx64 -fcuda-is-device -target-cpu sm_75 -target-feature +ptx63 -emit-llvm %s -o - | FileCheck %s --check-prefix=IR
// RUN: %if clang-cir %{ clang -cc1 -triple nvptx64 -fcuda-is-device -target-cpu sm_75 -target-feature +ptx63 -fclangir -emit-llvm %s -o - | FileCheck %s --check-prefix=IR %}
// RUN: clang -cc1 -triple nvptx64 -fcuda-is-device -target-cpu sm_75 -target-feature +ptx63 -O2 -S %s -o - | FileCheck %s
// RUN: %if ptxas-sm_75 %{ clang -cc1 -triple nvptx64 -fcuda-is-device -target-cpu sm_75 -target-feature +ptx63 -O2 -S %s -o - | %ptxas-verify -arch=sm_75 %}
// RUN: %if gpu-sm_75 %{ clang -cc1 -triple nvptx64 -fcuda-is-device -target-cpu sm_75 -target-feature +ptx63 -O2 -S %s -o - | %gpu-run %s %}

// LAUNCH: bounded<<<1, 128>>>()
// LAUNCH: bounded<<<1, 129>>>()
// EXPECT-ERROR: CUDA_ERROR_INVALID_VALUE

#include "Inputs/keywords.h"

// IR: define{{.*}} ptx_kernel void @bounded(){{.*}} #[[BOUNDS:[0-9]+]]
// IR: attributes #[[BOUNDS]] = {{.*}}"nvvm.maxntid"="128"
// CHECK-LABEL: .entry bounded(
// CHECK-NEXT: .maxntid 128
// CHECK-NEXT: {
extern "C" __global__ void __launch_bounds__(128) bounded() {}
