; With 32-bit addresses, the stack pointer and an escaping stack address are 32 bits wide.
; RUN: llc < %s -mtriple=nvptx-nvidia-cuda -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-ptr32-sm_75 %{ llc < %s -mtriple=nvptx-nvidia-cuda -mcpu=sm_75 | %ptxas-verify -arch=sm_75 -m32 %}

declare void @fill(ptr)

; CHECK-LABEL: caller(
; CHECK: .reg .b32 %SP;
; CHECK: mov.b32 %SPL, __local_depot0;
; CHECK: cvta.local.u32 %SP, %SPL;
; CHECK: .param .b32 param0;
; CHECK: call.uni fill, (param0);
define i32 @caller() {
  %slot = alloca i32
  call void @fill(ptr %slot)
  %value = load i32, ptr %slot
  ret i32 %value
}
