// A zero in __launch_bounds__ leaves out its own directive and keeps the others.
// RUN: clang -cc1 -triple nvptx64 -fcuda-is-device -target-cpu sm_90 -target-feature +ptx78 -emit-llvm %s -o - | FileCheck %s --check-prefix=IR
// RUN: %if clang-cir %{ clang -cc1 -triple nvptx64 -fcuda-is-device -target-cpu sm_90 -target-feature +ptx78 -fclangir -emit-llvm %s -o - | FileCheck %s --check-prefix=IR %}
// RUN: clang -cc1 -triple nvptx64 -fcuda-is-device -target-cpu sm_90 -target-feature +ptx78 -O2 -S %s -o - | FileCheck %s
// RUN: %if ptxas-sm_90 %{ clang -cc1 -triple nvptx64 -fcuda-is-device -target-cpu sm_90 -target-feature +ptx78 -O2 -S %s -o - | %ptxas-verify -arch=sm_90 %}
// RUN: %if gpu-sm_90 %{ clang -cc1 -triple nvptx64 -fcuda-is-device -target-cpu sm_90 -target-feature +ptx78 -O2 -S %s -o - | %gpu-run %s %}

// LAUNCH: any_block<<<1, 1024>>>()
// LAUNCH: any_cluster<<<4, 32, cluster=4>>>()

#include "Inputs/keywords.h"

// IR-NOT: "nvvm.{{[a-z]+}}"="0"
// IR: "nvvm.maxclusterrank"="2"
// CHECK-LABEL: .entry any_block(
// CHECK-NEXT: .maxclusterrank 2
// CHECK-NEXT: {
extern "C" __global__ void __launch_bounds__(0, 0, 2) any_block() {}

// IR-NOT: "nvvm.{{[a-z]+}}"="0"
// IR: "nvvm.maxclusterrank"="2" "nvvm.maxntid"="128"
// CHECK-LABEL: .entry any_occupancy(
// CHECK-NEXT: .maxntid 128
// CHECK-NEXT: .maxclusterrank 2
extern "C" __global__ void __launch_bounds__(128, 0, 2) any_occupancy() {}

// IR-NOT: "nvvm.{{[a-z]+}}"="0"
// IR: "nvvm.maxntid"="128" "nvvm.minctasm"="3"
// CHECK-LABEL: .entry any_cluster(
// CHECK-NEXT: .maxntid 128
// CHECK-NEXT: .minnctapersm 3
// CHECK-NEXT: {
extern "C" __global__ void __launch_bounds__(128, 3, 0) any_cluster() {}

// IR-NOT: "nvvm.{{[a-z]+}}"="0"
