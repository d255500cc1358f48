; A kernel's pointer with no stated alignment is .ptr .align 1, and may point at any byte.
; RUN: llc < %s -mtriple=nvptx64-nvidia-cuda -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64-nvidia-cuda -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64-nvidia-cuda -mcpu=sm_75 | %gpu-run %s %}

; BUFFER: from u8[1] = 200
; BUFFER: to u8[1]
; LAUNCH: copy<<<1, 1>>>(from, to)
; EXPECT: to = 200

; CHECK-LABEL: .entry copy(
; CHECK-NEXT: .param .u64 .ptr .align 1 copy_param_0,
; CHECK-NEXT: .param .u64 .ptr .global .align 1 copy_param_1
define ptx_kernel void @copy(ptr %from, ptr addrspace(1) %to) {
  %byte = load i8, ptr %from
  store i8 %byte, ptr addrspace(1) %to
  ret void
}
