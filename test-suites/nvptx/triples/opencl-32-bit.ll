; The 32-bit OpenCL triple gives 32-bit .ptr parameters and independent texture mode.
; RUN: llc < %s -mtriple=nvptx-nvidia-nvcl -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-ptr32-sm_75 %{ llc < %s -mtriple=nvptx-nvidia-nvcl -mcpu=sm_75 | %ptxas-verify -arch=sm_75 -m32 %}

; CHECK: .target sm_75, texmode_independent
; CHECK-NEXT: .address_size 32
; CHECK-LABEL: .entry copy(
; CHECK-NEXT: .param .u32 .ptr .shared .align 4 copy_param_0,
; CHECK-NEXT: .param .u32 .ptr .global .align 1 copy_param_1
; CHECK: ld.shared.b32 [[VALUE:%r[0-9]+]], [{{%r[0-9]+}}];
; CHECK: st.global.b32 [{{%r[0-9]+}}], [[VALUE]];
define ptx_kernel void @copy(ptr addrspace(3) align 4 %from, ptr addrspace(1) %to) {
  %value = load i32, ptr addrspace(3) %from
  store i32 %value, ptr addrspace(1) %to
  ret void
}
