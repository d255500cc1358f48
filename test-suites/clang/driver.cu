// The driver makes PTX for the SM and ISA that it is given, with no CUDA installation to look at.
// RUN: clang --cuda-device-only --cuda-path=%S/Inputs -nogpuinc -nogpulib --cuda-gpu-arch=sm_80 --cuda-feature=+ptx71 -O2 -S %s -o - | FileCheck %s
// RUN: %if ptxas-sm_80 %{ clang --cuda-device-only --cuda-path=%S/Inputs -nogpuinc -nogpulib --cuda-gpu-arch=sm_80 --cuda-feature=+ptx71 -O2 -S %s -o - | %ptxas-verify -arch=sm_80 %}
// RUN: %if gpu-sm_80 %{ clang --cuda-device-only --cuda-path=%S/Inputs -nogpuinc -nogpulib --cuda-gpu-arch=sm_80 --cuda-feature=+ptx71 -O2 -S %s -o - | %gpu-run %s %}

// BUFFER: y f32[4] = 1 2 3 4
// LAUNCH: scale<<<1, 4>>>(f32 0.5, y)
// EXPECT: y = 0.5 1 1.5 2

#include "Inputs/keywords.h"

// CHECK: .version 7.1
// CHECK-NEXT: .target sm_80
// CHECK: .visible .entry scale(
extern "C" __global__ void scale(float factor, float *y) { y[__nvvm_read_ptx_sreg_tid_x()] *= factor; }
