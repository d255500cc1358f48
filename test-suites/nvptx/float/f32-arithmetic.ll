; Plain f32 arithmetic has an explicit .rn, which forbids ptxas to fuse it.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; (1 + 2^-12)^2 is 1 + 2^-11 + 2^-24. Rounding the product loses the last term; fusing would keep it.
; BUFFER: out f32[1]
; LAUNCH: unfused<<<1, 1>>>(f32 0x1.001p0, f32 -0x1.002p0, out)
; EXPECT: out = 0

; CHECK-LABEL: .entry unfused(
; CHECK: mul.rn.f32 [[PRODUCT:%r[0-9]+]],
; CHECK: add.rn.f32 {{%r[0-9]+}}, [[PRODUCT]],
define ptx_kernel void @unfused(float %a, float %c, ptr %out) {
  %product = fmul float %a, %a
  %sum = fadd float %product, %c
  store float %sum, ptr %out
  ret void
}
