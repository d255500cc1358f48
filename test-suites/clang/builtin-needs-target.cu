// A builtin compiles for the SM that has its instruction, and is an error for an older one.
// RUN: clang -cc1 -triple nvptx64 -fcuda-is-device -target-cpu sm_80 -target-feature +ptx70 -O2 -S %s -o - | FileCheck %s
// RUN: %if ptxas-sm_80 %{ clang -cc1 -triple nvptx64 -fcuda-is-device -target-cpu sm_80 -target-feature +ptx70 -O2 -S %s -o - | %ptxas-verify -arch=sm_80 %}
// RUN: %if gpu-sm_80 %{ clang -cc1 -triple nvptx64 -fcuda-is-device -target-cpu sm_80 -target-feature +ptx70 -O2 -S %s -o - | %gpu-run %s %}
// RUN: not clang -cc1 -triple nvptx64 -fcuda-is-device -target-cpu sm_75 -target-feature +ptx70 -S %s -o - 2>&1 | FileCheck %s --check-prefix=OLDER

// BUFFER: x i32[32] = iota 1
// LAUNCH: total<<<1, 32>>>(x)
// EXPECT: x = fill 528

#include "Inputs/keywords.h"

// CHECK: redux.sync.add.s32
// OLDER: error: '__nvvm_redux_sync_add' needs target feature
extern "C" __global__ void total(int *x) {
  int lane = __nvvm_read_ptx_sreg_tid_x();
  x[lane] = __nvvm_redux_sync_add(x[lane], -1);
}
