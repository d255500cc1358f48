// The DWARF of an unoptimised kernel assembles under ptxas -g, and the kernel still runs.
// RUN: clang -cc1 -triple nvptx64 -fcuda-is-device -target-cpu sm_75 -target-feature +ptx70 -debug-info-kind=limited -fno-dwarf-directory-asm -O0 -S %s -o - | FileCheck %s
// RUN: %if ptxas-sm_75 %{ clang -cc1 -triple nvptx64 -fcuda-is-device -target-cpu sm_75 -target-feature +ptx70 -debug-info-kind=limited -fno-dwarf-directory-asm -O0 -S %s -o - | %ptxas-verify -arch=sm_75 -g %}
// RUN: %if gpu-sm_75 %{ clang -cc1 -triple nvptx64 -fcuda-is-device -target-cpu sm_75 -target-feature +ptx70 -debug-info-kind=limited -fno-dwarf-directory-asm -O0 -S %s -o - | %gpu-run %s -g %}

// BUFFER: x i32[1] = 6
// LAUNCH: square<<<1, 1>>>(x)
// EXPECT: x = 36

#include "Inputs/keywords.h"

// CHECK: .target sm_75, debug
// CHECK-LABEL: .entry square(
// CHECK: .loc {{[0-9]+}} 102 {{[0-9]+}}
// CHECK: .section .debug_info
// CHECK: DW_TAG_formal_parameter
// CHECK: DW_TAG_variable
#line 100
extern "C" __global__ void square(int *x) {
  int value = *x;
  *x = value * value;
}
