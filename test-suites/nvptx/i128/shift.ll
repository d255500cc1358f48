; A variable 128-bit shift is right below, at and above the 64-bit boundary.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; BUFFER: out u64[2]
; LAUNCH: shift<<<1, 1>>>(u64[2] 0x10 0x80000000000000ab, u32 4, out)
; EXPECT: out = 0xb000000000000001 0xf80000000000000a
; LAUNCH: shift<<<1, 1>>>(u64[2] 0x10 0x80000000000000ab, u32 64, out)
; EXPECT: out = 0x80000000000000ab 0xffffffffffffffff
; LAUNCH: shift<<<1, 1>>>(u64[2] 0x10 0x80000000000000ab, u32 68, out)
; EXPECT: out = 0xf80000000000000a 0xffffffffffffffff
; LAUNCH: shift<<<1, 1>>>(u64[2] 0x10 0x80000000000000ab, u32 0, out)
; EXPECT: out = 0x10 0x80000000000000ab

; CHECK-LABEL: .entry shift(
; CHECK-DAG: shr.u64
; CHECK-DAG: shr.s64
; CHECK-DAG: shl.b64
; CHECK-DAG: selp.b64
define ptx_kernel void @shift(i128 %x, i32 %amount, ptr %out) {
  %wide = zext i32 %amount to i128
  %shifted = ashr i128 %x, %wide
  store i128 %shifted, ptr %out
  ret void
}
