; A saturating conversion clamps to the integer's range, and turns a NaN into 0.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; BUFFER: in f32[5] = -1e20 -3.5 nan 3e9 inf
; BUFFER: out i32[5]
; LAUNCH: clamp<<<1, 5>>>(in, out)
; EXPECT: out = -2147483648 -3 0 2147483647 2147483647

; CHECK-LABEL: .entry clamp(
; CHECK: cvt.rzi.s32.f32
define ptx_kernel void @clamp(ptr %in, ptr %out) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %in.tid = getelementptr float, ptr %in, i32 %tid
  %x = load float, ptr %in.tid
  %clamped = call i32 @llvm.fptosi.sat.i32.f32(float %x)
  %out.tid = getelementptr i32, ptr %out, i32 %tid
  store i32 %clamped, ptr %out.tid
  ret void
}
