// The host registers each kernel's stub under its device name, with the handle of the fat binary.
// RUN: clang -cc1 -triple x86_64-unknown-linux-gnu -target-sdk-version=12.0 -fcuda-include-gpubinary %S/Inputs/fatbin.txt -emit-llvm %s -o - | FileCheck %s
// RUN: %if clang-cir %{ clang -cc1 -triple x86_64-unknown-linux-gnu -target-sdk-version=12.0 -fcuda-include-gpubinary %S/Inputs/fatbin.txt -fclangir -emit-llvm %s -o - | FileCheck %s %}

#include "Inputs/runtime.h"

__global__ void fill(int *) {}

// CHECK-DAG: @[[NAME:[^ ]+]] = {{.*}} c"_Z4fillPi\00"
// CHECK-DAG: c"device code{{.*}} section ".nv_fatbin"

// CHECK: define internal void @__cuda_register_globals(ptr {{(noundef )?}}[[HANDLE:%[^)]+]])
// CHECK: call i32 @__cudaRegisterFunction(ptr [[HANDLE]], ptr @_Z19__device_stub__fillPi, ptr @[[NAME]], ptr @[[NAME]], i32 -1,

// CHECK: define internal void @__cuda_module_ctor(
// CHECK: [[BINARY:%[^ ]+]] = call ptr @__cudaRegisterFatBinary(ptr @__cuda_fatbin_wrapper)
// CHECK: call void @__cuda_register_globals(ptr [[BINARY]])
// CHECK: call void @__cudaRegisterFatBinaryEnd(ptr [[BINARY]])
