// A structure is passed to a kernel by value, as one aligned array of bytes.
// RUN: clang -cc1 -triple nvptx64 -fcuda-is-device -target-cpu sm_75 -target-feature +ptx63 -emit-llvm %s -o - | FileCheck %s --check-prefix=IR
// RUN: %if clang-cir %{ clang -cc1 -triple nvptx64 -fcuda-is-device -target-cpu sm_75 -target-feature +ptx63 -fclangir -emit-llvm %s -o - | FileCheck %s --check-prefix=IR %}
// RUN: clang -cc1 -triple nvptx64 -fcuda-is-device -target-cpu sm_75 -target-feature +ptx63 -O2 -S %s -o - | FileCheck %s
// RUN: %if ptxas-sm_75 %{ clang -cc1 -triple nvptx64 -fcuda-is-device -target-cpu sm_75 -target-feature +ptx63 -O2 -S %s -o - | %ptxas-verify -arch=sm_75 %}
// RUN: %if gpu-sm_75 %{ clang -cc1 -triple nvptx64 -fcuda-is-device -target-cpu sm_75 -target-feature +ptx63 -O2 -S %s -o - | %gpu-run %s %}

// BUFFER: out i32[1]
// LAUNCH: volume<<<1, 1>>>(i32[3] 2 3 7, out)
// EXPECT: out = 42

#include "Inputs/keywords.h"

struct Box {
  int width, height, depth;
};

// IR: define{{.*}} ptx_kernel void @volume(
// CHECK-LABEL: .entry volume(
// CHECK-NEXT: .param .align 4 .b8 volume_param_0[12]
// CHECK-NOT: .local
// CHECK: [volume_param_0+8]
extern "C" __global__ void volume(Box box, int *out) { *out = box.width * box.height * box.depth; }
