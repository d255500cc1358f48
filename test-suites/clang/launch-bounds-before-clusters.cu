// Before sm_90 the third argument of __launch_bounds__ is dropped with a warning, and the first two stay.
// RUN: clang -cc1 -triple nvptx64 -fcuda-is-device -target-cpu sm_80 -fsyntax-only %s 2>&1 | FileCheck %s --check-prefix=WARNING
// RUN: clang -cc1 -triple nvptx64 -fcuda-is-device -target-cpu sm_80 -target-feature +ptx70 -w -O2 -S %s -o - | FileCheck %s
// RUN: %if ptxas-sm_80 %{ clang -cc1 -triple nvptx64 -fcuda-is-device -target-cpu sm_80 -target-feature +ptx70 -w -O2 -S %s -o - | %ptxas-verify -arch=sm_80 %}
// RUN: %if gpu-sm_80 %{ clang -cc1 -triple nvptx64 -fcuda-is-device -target-cpu sm_80 -target-feature +ptx70 -w -O2 -S %s -o - | %gpu-run %s %}

// LAUNCH: bounded<<<1, 129>>>()
// EXPECT-ERROR: CUDA_ERROR_INVALID_VALUE

#include "Inputs/keywords.h"

// WARNING: warning: {{.*}}maxclusterrank{{.*}} requires sm_90 or higher
// CHECK-LABEL: .entry bounded(
// CHECK-NEXT: .maxntid 128
// CHECK-NEXT: .minnctapersm 3
// CHECK-NEXT: {
extern "C" __global__ void __launch_bounds__(128, 3, 2) bounded() {}
