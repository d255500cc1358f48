; minnum ignores a NaN and minimum returns it, each in one instruction on sm_80.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_80 | FileCheck %s
; RUN: %if ptxas-sm_80 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_80 | %ptxas-verify -arch=sm_80 %}
; RUN: %if gpu-sm_80 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_80 | %gpu-run %s %}

; BUFFER: out f32[2]
; LAUNCH: least<<<1, 1>>>(f32 nan, f32 3, out)
; EXPECT: out = 3 nan
; LAUNCH: least<<<1, 1>>>(f32 -2, f32 3, out)
; EXPECT: out = -2 -2

; CHECK-LABEL: .entry least(
; CHECK-DAG: min.f32
; CHECK-DAG: min.NaN.f32
define ptx_kernel void @least(float %a, float %b, ptr %out) {
  %ignoring = call float @llvm.minnum.f32(float %a, float %b)
  %propagating = call float @llvm.minimum.f32(float %a, float %b)
  store float %ignoring, ptr %out
  %out.1 = getelementptr float, ptr %out, i32 1
  store float %propagating, ptr %out.1
  ret void
}
