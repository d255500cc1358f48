// An OpenCL kernel gets the ptx_kernel calling convention, and a helper does not.
// RUN: clang -cc1 -triple nvptx64-nvidia-nvcl -target-cpu sm_75 -target-feature +ptx63 -emit-llvm %s -o - | FileCheck %s --check-prefix=IR
// RUN: %if clang-cir %{ clang -cc1 -triple nvptx64-nvidia-nvcl -target-cpu sm_75 -target-feature +ptx63 -fclangir -emit-llvm %s -o - | FileCheck %s --check-prefix=IR %}
// RUN: clang -cc1 -triple nvptx64-nvidia-nvcl -target-cpu sm_75 -target-feature +ptx63 -O2 -S %s -o - | FileCheck %s
// RUN: %if ptxas-sm_75 %{ clang -cc1 -triple nvptx64-nvidia-nvcl -target-cpu sm_75 -target-feature +ptx63 -O2 -S %s -o - | %ptxas-verify -arch=sm_75 %}
// RUN: %if gpu-sm_75 %{ clang -cc1 -triple nvptx64-nvidia-nvcl -target-cpu sm_75 -target-feature +ptx63 -O2 -S %s -o - | %gpu-run %s %}

// BUFFER: x i32[1] = 6
// LAUNCH: apply<<<1, 1>>>(x)
// EXPECT: x = 36

// CHECK: .target sm_75, texmode_independent

// IR: define {{(dso_local )?}}i32 @square(
// CHECK: .func (.param .b32 func_retval0) square(
int square(int value) { return value * value; }

// IR: define{{.*}} ptx_kernel void @apply(
// CHECK: .entry apply(
kernel void apply(global int *x) { *x = square(*x); }
