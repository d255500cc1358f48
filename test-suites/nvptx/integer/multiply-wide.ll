; The product of two extended 32-bit values is one mul.wide of the matching sign.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; BUFFER: out i64[2]
; LAUNCH: products<<<1, 1>>>(i32 -1, i32 16, out)
; EXPECT: out = -16 0xffffffff0

; CHECK-LABEL: .entry products(
; CHECK-DAG: mul.wide.s32
; CHECK-DAG: mul.wide.u32
define ptx_kernel void @products(i32 %a, i32 %b, ptr %out) {
  %sa = sext i32 %a to i64
  %sb = sext i32 %b to i64
  %signed = mul i64 %sa, %sb
  %ua = zext i32 %a to i64
  %ub = zext i32 %b to i64
  %unsigned = mul i64 %ua, %ub
  store i64 %signed, ptr %out
  %out.1 = getelementptr i64, ptr %out, i32 1
  store i64 %unsigned, ptr %out.1
  ret void
}
