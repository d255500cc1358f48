; Any shuffle of two vectors of four bytes is one prmt.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; BUFFER: out u8[4]
; LAUNCH: interleave<<<1, 1>>>(u8[4] 10 11 12 13, u8[4] 20 21 22 23, out)
; EXPECT: out = 10 20 13 23

; CHECK-LABEL: .entry interleave(
; CHECK: prmt.b32 {{%r[0-9]+}}, {{%r[0-9]+}}, {{%r[0-9]+}}, 0x7340U;
define ptx_kernel void @interleave(<4 x i8> %a, <4 x i8> %b, ptr %out) {
  %mixed = shufflevector <4 x i8> %a, <4 x i8> %b, <4 x i32> <i32 0, i32 4, i32 3, i32 7>
  store <4 x i8> %mixed, ptr %out
  ret void
}
