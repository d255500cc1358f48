; 128-bit addition and subtraction pass the carry between their halves.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; Each value is its low word, then its high word.
; BUFFER: out u64[4]
; LAUNCH: carry<<<1, 1>>>(u64[2] 1 5, u64[2] 0xffffffffffffffff 2, out)
; EXPECT: out = 0 8 2 2

; CHECK-LABEL: .entry carry(
; CHECK-NEXT: .param .align 16 .b8 carry_param_0[16],
; CHECK: add.cc.s64
; CHECK-NEXT: addc.cc.s64
; CHECK: sub.cc.s64
; CHECK-NEXT: subc.cc.s64
define ptx_kernel void @carry(i128 %a, i128 %b, ptr %out) {
  %sum = add i128 %a, %b
  %difference = sub i128 %a, %b
  store i128 %sum, ptr %out
  %out.1 = getelementptr i128, ptr %out, i32 1
  store i128 %difference, ptr %out.1
  ret void
}
