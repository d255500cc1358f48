; A call through a pointer has a prototype, and the threads of a warp may reach different functions.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; BUFFER: out i32[4]
; LAUNCH: dispatch<<<1, 4>>>(out)
; EXPECT: out = 0 -1 4 -3

define i32 @twice(i32 %x) {
  %result = shl i32 %x, 1
  ret i32 %result
}

define i32 @negate(i32 %x) {
  %result = sub i32 0, %x
  ret i32 %result
}

; CHECK-LABEL: .entry dispatch(
; CHECK: [[PROTOTYPE:prototype_[0-9]+]] : .callprototype (.param .b32 _) _ (.param .b32 _);
; CHECK: call (retval0), {{%rd[0-9]+}}, (param0), [[PROTOTYPE]];
define ptx_kernel void @dispatch(ptr %out) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %odd = trunc i32 %tid to i1
  %function = select i1 %odd, ptr @negate, ptr @twice
  %result = call i32 %function(i32 %tid)
  %out.tid = getelementptr i32, ptr %out, i32 %tid
  store i32 %result, ptr %out.tid
  ret void
}
