; Division by a constant becomes a multiplication, and stays exact at both ends of the range.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; BUFFER: in i32[5] = -2147483648 -7 -6 48 2147483647
; BUFFER: out i32[5]
; LAUNCH: by_seven<<<1, 5>>>(in, out)
; EXPECT: out = -306783378 -1 0 6 306783378

; CHECK-LABEL: .entry by_seven(
; CHECK-NOT: div.
; CHECK: mul.hi.s32 {{%r[0-9]+}}, {{%r[0-9]+}}, -1840700269;
; CHECK-NOT: div.
define ptx_kernel void @by_seven(ptr %in, ptr %out) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %in.tid = getelementptr i32, ptr %in, i32 %tid
  %x = load i32, ptr %in.tid
  %quotient = sdiv i32 %x, 7
  %out.tid = getelementptr i32, ptr %out, i32 %tid
  store i32 %quotient, ptr %out.tid
  ret void
}
