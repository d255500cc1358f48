// A launch pushes its configuration and calls the stub, which pops it and passes itself to cudaLaunchKernel.
// RUN: clang -cc1 -triple x86_64-unknown-linux-gnu -target-sdk-version=12.0 -emit-llvm %s -o - | FileCheck %s
// RUN: %if clang-cir %{ clang -cc1 -triple x86_64-unknown-linux-gnu -target-sdk-version=12.0 -fclangir -emit-llvm %s -o - | FileCheck %s %}

#include "Inputs/runtime.h"

// CHECK-LABEL: define{{.*}} void @__device_stub__fill(
// CHECK: call i32 @__cudaPopCallConfiguration(
// CHECK: call{{.*}} i32 @cudaLaunchKernel(ptr {{(noundef )?}}@__device_stub__fill,
extern "C" __global__ void fill(int *) {}

// CHECK-LABEL: define{{.*}} void @start(
// CHECK: call i32 @__cudaPushCallConfiguration(
// CHECK: call void @__device_stub__fill(
extern "C" void start(int *out) { fill<<<2, 32>>>(out); }
