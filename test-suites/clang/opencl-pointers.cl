// The address space and alignment of each OpenCL pointer reach the kernel's parameter list.
// RUN: clang -cc1 -triple nvptx64-nvidia-nvcl -target-cpu sm_75 -target-feature +ptx63 -emit-llvm %s -o - | FileCheck %s --check-prefix=IR
// RUN: %if clang-cir %{ clang -cc1 -triple nvptx64-nvidia-nvcl -target-cpu sm_75 -target-feature +ptx63 -fclangir -emit-llvm %s -o - | FileCheck %s --check-prefix=IR %}
// RUN: clang -cc1 -triple nvptx64-nvidia-nvcl -target-cpu sm_75 -target-feature +ptx63 -O2 -S %s -o - | FileCheck %s
// RUN: %if ptxas-sm_75 %{ clang -cc1 -triple nvptx64-nvidia-nvcl -target-cpu sm_75 -target-feature +ptx63 -O2 -S %s -o - | %ptxas-verify -arch=sm_75 %}

// Only an OpenCL runtime can supply the constant and local arguments, so nothing is launched.

// IR: define{{.*}} ptx_kernel void @stage(ptr addrspace(1) {{.*}}, ptr addrspace(4) {{.*}}, ptr addrspace(3)
// CHECK-LABEL: .entry stage(
// CHECK-NEXT: .param .u64 .ptr .global .align 8 stage_param_0
// CHECK-NEXT: .param .u64 .ptr .const .align 4 stage_param_1
// CHECK-NEXT: .param .u64 .ptr .shared .align 2 stage_param_2
kernel void stage(global long *out, constant int *in, local short *scratch) { *out = *in + *scratch; }
