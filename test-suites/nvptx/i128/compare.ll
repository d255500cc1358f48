; A signed 128-bit comparison is signed in the high word and unsigned in the low one.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; BUFFER: out i32[1]
; LAUNCH: less<<<1, 1>>>(i64[2] 9 -1, i64[2] 1 0, out)
; EXPECT: out = 1
; LAUNCH: less<<<1, 1>>>(i64[2] -1 7, i64[2] 1 7, out)
; EXPECT: out = 0

; CHECK-LABEL: .entry less(
; CHECK-DAG: setp.lt.u64
; CHECK-DAG: setp.lt.s64
define ptx_kernel void @less(i128 %a, i128 %b, ptr %out) {
  %less = icmp slt i128 %a, %b
  %flag = zext i1 %less to i32
  store i32 %flag, ptr %out
  ret void
}
