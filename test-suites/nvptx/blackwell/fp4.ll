; A round trip through e2m1 rounds to its few values, and saturates at 6.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_100a | FileCheck %s
; RUN: %if ptxas-sm_100a %{ llc < %s -mtriple=nvptx64 -mcpu=sm_100a | %ptxas-verify -arch=sm_100a %}
; RUN: %if gpu-sm_100a %{ llc < %s -mtriple=nvptx64 -mcpu=sm_100a | %gpu-run %s %}
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_120a | FileCheck %s
; RUN: %if ptxas-sm_120a %{ llc < %s -mtriple=nvptx64 -mcpu=sm_120a | %ptxas-verify -arch=sm_120a %}
; RUN: %if gpu-sm_120a %{ llc < %s -mtriple=nvptx64 -mcpu=sm_120a | %gpu-run %s %}

; BUFFER: out f16[2]
; LAUNCH: round_trip<<<1, 1>>>(f32 100, f32 -1.4, out)
; EXPECT: out = -1.5 6

; CHECK-LABEL: .entry round_trip(
; CHECK: cvt.rn.satfinite.e2m1x2.f32
; CHECK: cvt.rn.f16x2.e2m1x2
define ptx_kernel void @round_trip(float %upper, float %lower, ptr %out) {
  %pair = call i16 @llvm.nvvm.ff.to.e2m1x2.rn.satfinite(float %upper, float %lower)
  %halves = call <2 x half> @llvm.nvvm.e2m1x2.to.f16x2.rn(i16 %pair)
  store <2 x half> %halves, ptr %out
  ret void
}
