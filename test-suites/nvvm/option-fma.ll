; -fma=0 rounds a product before the sum, in a form that ptxas may not fuse either.
; RUN: %nvvm < %s -arch=compute_75 --stamp-ir-version -fma=0 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ %nvvm < %s -arch=compute_75 --stamp-ir-version -fma=0 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ %nvvm < %s -arch=compute_75 --stamp-ir-version -fma=0 | %gpu-run %s %}
; RUN: %nvvm < %s -arch=compute_75 --stamp-ir-version -fma=1 | FileCheck %s --check-prefix=FUSED
; RUN: %if ptxas-sm_75 %{ %nvvm < %s -arch=compute_75 --stamp-ir-version -fma=1 | %ptxas-verify -arch=sm_75 %}

; (1 + 2^-13)^2 is 1 + 2^-12 + 2^-26, so a fused operation would leave 2^-26.
; BUFFER: out f32[1]
; LAUNCH: residue<<<1, 1>>>(f32 0x1.0008p0, f32 -0x1.001p0, out)
; EXPECT: out = 0

target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-i128:128:128-f32:32:32-f64:64:64-v16:16:16-v32:32:32-v64:64:64-v128:128:128-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

; CHECK: mul.rn.f32
; CHECK: add.rn.f32
; FUSED: fma.rn.f32
define void @residue(float %a, float %b, float* %out) {
  %product = fmul float %a, %a
  %sum = fadd float %product, %b
  store float %sum, float* %out
  ret void
}

!nvvm.annotations = !{!0}
!0 = !{void (float, float, float*)* @residue, !"kernel", i32 1}
