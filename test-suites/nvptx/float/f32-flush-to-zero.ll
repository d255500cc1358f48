; A function's denormal mode decides whether a subnormal result is flushed to a signed zero.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; BUFFER: out f32[1]
; LAUNCH: keeping<<<1, 1>>>(f32 -0x1p-126, f32 0.5, out)
; EXPECT: out = 0x80400000
; LAUNCH: flushing<<<1, 1>>>(f32 -0x1p-126, f32 0.5, out)
; EXPECT: out = 0x80000000

; CHECK-LABEL: .entry keeping(
; CHECK: mul.rn.f32
define ptx_kernel void @keeping(float %a, float %b, ptr %out) {
  %product = fmul float %a, %b
  store float %product, ptr %out
  ret void
}

; CHECK-LABEL: .entry flushing(
; CHECK: mul.rn.ftz.f32
define ptx_kernel void @flushing(float %a, float %b, ptr %out) "denormal-fp-math-f32"="preserve-sign" {
  %product = fmul float %a, %b
  store float %product, ptr %out
  ret void
}
