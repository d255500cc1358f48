// The host registers each device variable with its size, and says which of them are constant.
// RUN: clang -cc1 -triple x86_64-unknown-linux-gnu -target-sdk-version=12.0 -fcuda-include-gpubinary %S/Inputs/fatbin.txt -emit-llvm %s -o - | FileCheck %s
// RUN: %if clang-cir %{ clang -cc1 -triple x86_64-unknown-linux-gnu -target-sdk-version=12.0 -fcuda-include-gpubinary %S/Inputs/fatbin.txt -fclangir -emit-llvm %s -o - | FileCheck %s %}

#include "Inputs/runtime.h"

// CHECK: define internal void @__cuda_register_globals(
// CHECK: @__cudaRegisterVar(ptr {{[^,]+}}, ptr @counter, {{.*}}, i32 0, i64 4, i32 0, i32 0)
__device__ int counter;
// CHECK: @__cudaRegisterVar(ptr {{[^,]+}}, ptr @weights, {{.*}}, i32 0, i64 24, i32 1, i32 0)
__constant__ double weights[3];
