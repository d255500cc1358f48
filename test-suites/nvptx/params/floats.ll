; float and double parameters are typed scalars, while a half is passed as two bytes.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; BUFFER: out f64[3]
; LAUNCH: widen<<<1, 1>>>(f16 0.5, f32 -1.25, f64 1e100, out)
; EXPECT: out = 0.5 -1.25 1e100

; CHECK-LABEL: .entry widen(
; CHECK-NEXT: .param .align 2 .b8 widen_param_0[2],
; CHECK-NEXT: .param .f32 widen_param_1,
; CHECK-NEXT: .param .f64 widen_param_2,
define ptx_kernel void @widen(half %h, float %f, double %d, ptr %out) {
  %a = fpext half %h to double
  %b = fpext float %f to double
  store double %a, ptr %out
  %out.1 = getelementptr double, ptr %out, i32 1
  store double %b, ptr %out.1
  %out.2 = getelementptr double, ptr %out, i32 2
  store double %d, ptr %out.2
  ret void
}
