; With the contract flag, a multiply and an add fuse and round once.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; (1 + 2^-12)^2 - (1 + 2^-11) is 2^-24, which a rounded product would lose.
; BUFFER: out f32[1]
; LAUNCH: fused<<<1, 1>>>(f32 0x1.001p0, f32 -0x1.002p0, out)
; EXPECT: out = 0x1p-24

; CHECK-LABEL: .entry fused(
; CHECK-NOT: mul.
; CHECK: fma.rn.f32 {{%r[0-9]+}}, [[A:%r[0-9]+]],
define ptx_kernel void @fused(float %a, float %c, ptr %out) {
  %product = fmul contract float %a, %a
  %sum = fadd contract float %product, %c
  store float %sum, ptr %out
  ret void
}
