; Under the CUDA triple, a kernel's pointer names its address space after .ptr.
; RUN: llc < %s -mtriple=nvptx64-nvidia-cuda -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64-nvidia-cuda -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}

; CHECK-LABEL: .entry spaces(
; CHECK-NEXT: .param .u64 .ptr .align 1 spaces_param_0,
; CHECK-NEXT: .param .u64 .ptr .global .align 1 spaces_param_1,
; CHECK-NEXT: .param .u64 .ptr .shared .align 1 spaces_param_2,
; CHECK-NEXT: .param .u64 .ptr .const .align 1 spaces_param_3,
; CHECK-NEXT: .param .u64 .ptr .local .align 1 spaces_param_4
define ptx_kernel void @spaces(ptr %generic, ptr addrspace(1) %global, ptr addrspace(3) %shared,
                               ptr addrspace(4) %const, ptr addrspace(5) %local) {
  ret void
}
