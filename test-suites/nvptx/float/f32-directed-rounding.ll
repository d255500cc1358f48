; The directed-rounding additions fall on the side of an inexact sum that they name.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; BUFFER: out f32[3]
; LAUNCH: directed<<<1, 1>>>(f32 1, f32 0x1p-30, out)
; EXPECT: out = 1 0x1.000002p0 1
; LAUNCH: directed<<<1, 1>>>(f32 -1, f32 -0x1p-30, out)
; EXPECT: out = -0x1.000002p0 -1 -1

; CHECK-LABEL: .entry directed(
; CHECK-DAG: add.rm.f32
; CHECK-DAG: add.rp.f32
; CHECK-DAG: add.rz.f32
define ptx_kernel void @directed(float %a, float %b, ptr %out) {
  %down = call float @llvm.nvvm.add.rm.f(float %a, float %b)
  %up = call float @llvm.nvvm.add.rp.f(float %a, float %b)
  %inward = call float @llvm.nvvm.add.rz.f(float %a, float %b)
  store float %down, ptr %out
  %out.1 = getelementptr float, ptr %out, i32 1
  store float %up, ptr %out.1
  %out.2 = getelementptr float, ptr %out, i32 2
  store float %inward, ptr %out.2
  ret void
}
