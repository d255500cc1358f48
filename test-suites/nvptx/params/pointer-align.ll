; The align attribute of a kernel's pointer reaches its .ptr attribute.
; RUN: llc < %s -mtriple=nvptx64-nvidia-cuda -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64-nvidia-cuda -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64-nvidia-cuda -mcpu=sm_75 | %gpu-run %s %}

; BUFFER: a i32[1] = 40
; BUFFER: b i32[1] = 2
; BUFFER: out i32[1]
; LAUNCH: add<<<1, 1>>>(a, b, out)
; EXPECT: out = 42

; CHECK-LABEL: .entry add(
; CHECK-NEXT: .param .u64 .ptr .align 4 add_param_0,
; CHECK-NEXT: .param .u64 .ptr .align 256 add_param_1,
; CHECK-NEXT: .param .u64 .ptr .global .align 16 add_param_2
define ptx_kernel void @add(ptr align 4 %a, ptr align 256 %b, ptr addrspace(1) align 16 %out) {
  %x = load i32, ptr %a
  %y = load i32, ptr %b
  %sum = add i32 %x, %y
  store i32 %sum, ptr addrspace(1) %out
  ret void
}
