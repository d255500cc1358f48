// A third argument of __launch_bounds__ limits the cluster, and the GPU refuses a larger one.
// RUN: clang -cc1 -triple nvptx64 -fcuda-is-device -target-cpu sm_90 -target-feature +ptx78 -emit-llvm %s -o - | FileCheck %s --check-prefix=IR
// RUN: %if clang-cir %{ clang -cc1 -triple nvptx64 -fcuda-is-device -target-cpu sm_90 -target-feature +ptx78 -fclangir -emit-llvm %s -o - | FileCheck %s --check-prefix=IR %}
// RUN: clang -cc1 -triple nvptx64 -fcuda-is-device -target-cpu sm_90 -target-feature +ptx78 -O2 -S %s -o - | FileCheck %s
// RUN: %if ptxas-sm_90 %{ clang -cc1 -triple nvptx64 -fcuda-is-device -target-cpu sm_90 -target-feature +ptx78 -O2 -S %s -o - | %ptxas-verify -arch=sm_90 %}
// RUN: %if gpu-sm_90 %{ clang -cc1 -triple nvptx64 -fcuda-is-device -target-cpu sm_90 -target-feature +ptx78 -O2 -S %s -o - | %gpu-run %s %}

// LAUNCH: bounded<<<4, 32, cluster=2>>>()
// LAUNCH: bounded<<<4, 32, cluster=4>>>()
// EXPECT-ERROR: CUDA_ERROR_INVALID_CLUSTER_SIZE

#include "Inputs/keywords.h"

// IR: define{{.*}} ptx_kernel void @bounded(){{.*}} #[[BOUNDS:[0-9]+]]
// IR: attributes #[[BOUNDS]] = {{.*}}"nvvm.maxclusterrank"="2" "nvvm.maxntid"="128" "nvvm.minctasm"="3"
// CHECK-LABEL: .entry bounded(
// CHECK-NEXT: .maxntid 128
// CHECK-NEXT: .minnctapersm 3
// CHECK-NEXT: .maxclusterrank 2
extern "C" __global__ void __launch_bounds__(128, 3, 2) bounded() {}
