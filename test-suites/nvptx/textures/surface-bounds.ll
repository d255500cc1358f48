; A surface load beyond the edge gives the nearest pixel with .clamp, and zero with .zero.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; BUFFER: pixels u32[8] = iota 10
; SURFACE: canvas = pixels dims(4, 2)
; BUFFER: out u32[2]
; LAUNCH: sample<<<1, 1>>>(canvas, i32 4, i32 0, out)
; EXPECT: out = 11 11
; LAUNCH: sample<<<1, 1>>>(canvas, i32 4, i32 5, out)
; EXPECT: out = 15 0

; CHECK-LABEL: .entry sample(
; CHECK-DAG: suld.b.2d.b32.clamp
; CHECK-DAG: suld.b.2d.b32.zero
define ptx_kernel void @sample(i64 %canvas, i32 %x, i32 %y, ptr %out) {
  %clamped = call i32 @llvm.nvvm.suld.2d.i32.clamp(i64 %canvas, i32 %x, i32 %y)
  %zeroed = call i32 @llvm.nvvm.suld.2d.i32.zero(i64 %canvas, i32 %x, i32 %y)
  store i32 %clamped, ptr %out
  %out.1 = getelementptr i32, ptr %out, i32 1
  store i32 %zeroed, ptr %out.1
  ret void
}
