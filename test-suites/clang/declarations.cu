// Only a definition gets the target's attributes: a kernel that is just declared has no launch bounds.
// RUN: clang -cc1 -triple nvptx64 -fcuda-is-device -target-cpu sm_75 -target-feature +ptx63 -fgpu-rdc -emit-llvm %s -o - | FileCheck %s --check-prefix=IR
// RUN: %if clang-cir %{ clang -cc1 -triple nvptx64 -fcuda-is-device -target-cpu sm_75 -target-feature +ptx63 -fgpu-rdc -fclangir -emit-llvm %s -o - | FileCheck %s --check-prefix=IR %}
// RUN: clang -cc1 -triple nvptx64 -fcuda-is-device -target-cpu sm_75 -target-feature +ptx63 -fgpu-rdc -O2 -S %s -o - | FileCheck %s
// RUN: %if ptxas-sm_75 %{ clang -cc1 -triple nvptx64 -fcuda-is-device -target-cpu sm_75 -target-feature +ptx63 -fgpu-rdc -O2 -S %s -o - | %ptxas-verify -arch=sm_75 %}

#include "Inputs/keywords.h"

extern "C" __global__ void __launch_bounds__(64) declared();
extern "C" __global__ void __launch_bounds__(128) defined() {}

typedef void Kernel();
extern "C" __device__ Kernel *address() { return declared; }

// IR: define{{.*}} ptx_kernel void @defined(){{.*}} #[[DEFINED:[0-9]+]]
// IR: declare{{.*}} void @declared()
// IR-NOT: "nvvm.maxntid"="64"
// IR: attributes #[[DEFINED]] = {{.*}}"nvvm.maxntid"="128"
// IR-NOT: "nvvm.maxntid"="64"

// CHECK: .extern {{.entry|.func}} declared
// CHECK-NOT: .maxntid
// CHECK: .entry defined(
// CHECK-NEXT: .maxntid 128
