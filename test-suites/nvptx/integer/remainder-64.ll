; A 64-bit remainder takes a 32-bit path when both operands are small, and is right on both paths.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; BUFFER: out i64[1]
; LAUNCH: remainder<<<1, 1>>>(i64 4000000007, i64 1000, out)
; EXPECT: out = 7
; LAUNCH: remainder<<<1, 1>>>(i64 -50000000009, i64 1000, out)
; EXPECT: out = -9

; CHECK-LABEL: .entry remainder(
; CHECK-DAG: rem.s64
; CHECK-DAG: rem.u32
define ptx_kernel void @remainder(i64 %a, i64 %b, ptr %out) {
  %remainder = srem i64 %a, %b
  store i64 %remainder, ptr %out
  ret void
}
