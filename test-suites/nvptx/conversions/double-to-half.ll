; A double narrows to a half in one step, since going through f32 would round twice.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; Just above the tie between 1 and 1 + 2^-10, by less than f32 can hold.
; BUFFER: out f16[1]
; LAUNCH: narrow<<<1, 1>>>(f64 0x1.0020000001p0, out)
; EXPECT: out = 0x3c01

; CHECK-LABEL: .entry narrow(
; CHECK-NOT: cvt.rn.f32.f64
; CHECK: cvt.rn.f16.f64
define ptx_kernel void @narrow(double %x, ptr %out) {
  %narrow = fptrunc double %x to half
  store half %narrow, ptr %out
  ret void
}
