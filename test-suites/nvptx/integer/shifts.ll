; A 64-bit shift takes a 32-bit amount, and only the arithmetic one copies the sign.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; BUFFER: out u64[3]
; LAUNCH: shifts<<<1, 1>>>(u64 0x8000000000000012, u64 36, out)
; EXPECT: out = 0x0000012000000000 0x0000000008000000 0xfffffffff8000000

; CHECK-LABEL: .entry shifts(
; CHECK-DAG: shl.b64 {{%rd[0-9]+}}, [[X:%rd[0-9]+]], [[AMOUNT:%r[0-9]+]];
; CHECK-DAG: shr.u64 {{%rd[0-9]+}}, [[X]], [[AMOUNT]];
; CHECK-DAG: shr.s64 {{%rd[0-9]+}}, [[X]], [[AMOUNT]];
define ptx_kernel void @shifts(i64 %x, i64 %amount, ptr %out) {
  %left = shl i64 %x, %amount
  %logical = lshr i64 %x, %amount
  %arithmetic = ashr i64 %x, %amount
  store i64 %left, ptr %out
  %out.1 = getelementptr i64, ptr %out, i32 1
  store i64 %logical, ptr %out.1
  %out.2 = getelementptr i64, ptr %out, i32 2
  store i64 %arithmetic, ptr %out.2
  ret void
}
