; The afn flag allows the approximate instructions, which stay near the true values.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; BUFFER: out f32[4]
; LAUNCH: approximate<<<1, 1>>>(f32 0.5, f32 3, out)
; EXPECT: out = 0.16666667 0.47942554 0.87758256 1.41421356 abs=1e-5

; CHECK-LABEL: .entry approximate(
; CHECK-DAG: div.approx.f32
; CHECK-DAG: sin.approx.f32
; CHECK-DAG: cos.approx.f32
; CHECK-DAG: ex2.approx.f32
define ptx_kernel void @approximate(float %x, float %y, ptr %out) {
  %quotient = fdiv afn float %x, %y
  %sin = call afn float @llvm.sin.f32(float %x)
  %cos = call afn float @llvm.cos.f32(float %x)
  %power = call afn float @llvm.exp2.f32(float %x)
  store float %quotient, ptr %out
  %out.1 = getelementptr float, ptr %out, i32 1
  store float %sin, ptr %out.1
  %out.2 = getelementptr float, ptr %out, i32 2
  store float %cos, ptr %out.2
  %out.3 = getelementptr float, ptr %out, i32 3
  store float %power, ptr %out.3
  ret void
}
