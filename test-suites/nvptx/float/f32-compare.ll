; Ordered and unordered comparisons differ only when an operand is a NaN.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; BUFFER: out u8[2]
; LAUNCH: less<<<1, 1>>>(f32 1, f32 2, out)
; EXPECT: out = 1 1
; LAUNCH: less<<<1, 1>>>(f32 nan, f32 2, out)
; EXPECT: out = 0 1
; LAUNCH: less<<<1, 1>>>(f32 -0.0, f32 0, out)
; EXPECT: out = 0 0

; CHECK-LABEL: .entry less(
; CHECK-DAG: setp.lt.f32
; CHECK-DAG: setp.ltu.f32
define ptx_kernel void @less(float %a, float %b, ptr %out) {
  %ordered = fcmp olt float %a, %b
  %unordered = fcmp ult float %a, %b
  %first = zext i1 %ordered to i8
  %second = zext i1 %unordered to i8
  store i8 %first, ptr %out
  %out.1 = getelementptr i8, ptr %out, i32 1
  store i8 %second, ptr %out.1
  ret void
}
