; From ISA 8.8, two chained float maxima fold into one instruction with three inputs.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_100 -mattr=+ptx88 | FileCheck %s
; RUN: %if ptxas-sm_100 && ptxas-isa-8.8 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_100 -mattr=+ptx88 | %ptxas-verify -arch=sm_100 %}
; RUN: %if gpu-sm_100 && ptxas-isa-8.8 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_100 -mattr=+ptx88 | %gpu-run %s %}

; BUFFER: out f32[1]
; LAUNCH: greatest<<<1, 1>>>(f32 1, f32 nan, f32 7, out)
; EXPECT: out = 7
; LAUNCH: greatest<<<1, 1>>>(f32 1, f32 9, f32 7, out)
; EXPECT: out = 9

; CHECK-LABEL: .entry greatest(
; CHECK: max.f32 {{%r[0-9]+}}, {{%r[0-9]+}}, {{%r[0-9]+}}, {{%r[0-9]+}};
define ptx_kernel void @greatest(float %a, float %b, float %c, ptr %out) {
  %two = call float @llvm.maxnum.f32(float %a, float %b)
  %three = call float @llvm.maxnum.f32(float %two, float %c)
  store float %three, ptr %out
  ret void
}
