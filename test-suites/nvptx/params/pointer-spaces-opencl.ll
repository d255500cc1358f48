; Under the OpenCL triple, a kernel's pointer has its address space and alignment, or .align 1.
; RUN: llc < %s -mtriple=nvptx64-nvidia-nvcl -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64-nvidia-nvcl -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}

; CHECK: .target sm_75, texmode_independent

; CHECK-LABEL: .entry unaligned(
; CHECK-NEXT: .param .u64 .ptr .align 1 unaligned_param_0,
; CHECK-NEXT: .param .u64 .ptr .global .align 1 unaligned_param_1,
; CHECK-NEXT: .param .u64 .ptr .shared .align 1 unaligned_param_2,
; CHECK-NEXT: .param .u64 .ptr .const .align 1 unaligned_param_3,
; CHECK-NEXT: .param .u64 .ptr .local .align 1 unaligned_param_4
define ptx_kernel void @unaligned(ptr %generic, ptr addrspace(1) %global, ptr addrspace(3) %shared,
                                  ptr addrspace(4) %const, ptr addrspace(5) %local) {
  ret void
}

; CHECK-LABEL: .entry aligned(
; CHECK-NEXT: .param .u64 .ptr .global .align 16 aligned_param_0,
; CHECK-NEXT: .param .u64 .ptr .shared .align 8 aligned_param_1,
; CHECK-NEXT: .param .u64 .ptr .const .align 4 aligned_param_2
define ptx_kernel void @aligned(ptr addrspace(1) align 16 %global, ptr addrspace(3) align 8 %shared,
                                ptr addrspace(4) align 4 %const) {
  ret void
}
