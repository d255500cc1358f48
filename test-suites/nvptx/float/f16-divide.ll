; PTX has no half division, so it is done in f32 and rounded back.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; BUFFER: out f16[1]
; LAUNCH: divide<<<1, 1>>>(f16 1, f16 3, out)
; EXPECT: out = 0x3555

; CHECK-LABEL: .entry divide(
; CHECK-COUNT-2: cvt.f32.f16
; CHECK: div.rn.f32 [[QUOTIENT:%r[0-9]+]],
; CHECK: cvt.rn.f16.f32 {{%rs[0-9]+}}, [[QUOTIENT]];
define ptx_kernel void @divide(half %a, half %b, ptr %out) {
  %quotient = fdiv half %a, %b
  store half %quotient, ptr %out
  ret void
}
