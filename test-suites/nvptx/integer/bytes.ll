; Byte arithmetic is done in 16-bit registers, yet wraps at 8 bits before it is divided.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; (200 + 100) mod 256 is 44, and 44 / 3 is 14.
; BUFFER: out u8[1]
; LAUNCH: wrap<<<1, 1>>>(u8 200, u8 100, u8 3, out)
; EXPECT: out = 14

; CHECK-LABEL: .entry wrap(
; CHECK: add.s16 [[SUM:%rs[0-9]+]],
; CHECK: and.b16 [[WRAPPED:%rs[0-9]+]], [[SUM]], 255;
; CHECK: div.u16 {{%rs[0-9]+}}, [[WRAPPED]],
; CHECK: st.global.b8
define ptx_kernel void @wrap(i8 %a, i8 %b, i8 %divisor, ptr %out) {
  %sum = add i8 %a, %b
  %quotient = udiv i8 %sum, %divisor
  store i8 %quotient, ptr %out
  ret void
}
