; -prec-div=0 trades the rounded division for one that is within two units in the last place.
; RUN: %nvvm < %s -arch=compute_75 --stamp-ir-version -prec-div=0 | FileCheck %s --check-prefix=FAST
; RUN: %if ptxas-sm_75 %{ %nvvm < %s -arch=compute_75 --stamp-ir-version -prec-div=0 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ %nvvm < %s -arch=compute_75 --stamp-ir-version -prec-div=0 | %gpu-run %s %}
; RUN: %nvvm < %s -arch=compute_75 --stamp-ir-version -prec-div=1 | FileCheck %s --check-prefix=ROUNDED
; RUN: %if ptxas-sm_75 %{ %nvvm < %s -arch=compute_75 --stamp-ir-version -prec-div=1 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ %nvvm < %s -arch=compute_75 --stamp-ir-version -prec-div=1 | %gpu-run %s %}

; BUFFER: out f32[1]
; LAUNCH: divide<<<1, 1>>>(f32 21, f32 3, out)
; EXPECT: out = 7 ulp=2

target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-i128:128:128-f32:32:32-f64:64:64-v16:16:16-v32:32:32-v64:64:64-v128:128:128-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

; FAST: div.{{full|approx}}.f32
; ROUNDED: div.rn.f32
define void @divide(float %a, float %b, float* %out) {
  %quotient = fdiv float %a, %b
  store float %quotient, float* %out
  ret void
}

!nvvm.annotations = !{!0}
!0 = !{void (float, float, float*)* @divide, !"kernel", i32 1}
