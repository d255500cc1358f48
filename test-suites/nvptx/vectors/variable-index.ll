; Registers cannot be indexed, so an element chosen at run time is read through the stack.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; BUFFER: out i32[4]
; LAUNCH: pick<<<1, 4>>>(i32[4] 8 7 6 5, out)
; EXPECT: out = 64 49 36 25

; CHECK-LABEL: .entry pick(
; CHECK-NEXT: .param .align 16 .b8 pick_param_0[16],
; CHECK: .local .align {{[0-9]+}} .b8 __local_depot0[16];
define ptx_kernel void @pick(<4 x i32> %words, ptr %out) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %squares = mul <4 x i32> %words, %words
  %square = extractelement <4 x i32> %squares, i32 %tid
  %out.tid = getelementptr i32, ptr %out, i32 %tid
  store i32 %square, ptr %out.tid
  ret void
}
