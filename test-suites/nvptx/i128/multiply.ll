; A 128-bit product is built from the high half of the low words and both cross terms.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; The high word is 3 carried out of the low product, plus 3 * 6, plus 2 from the other cross term.
; BUFFER: out u64[2]
; LAUNCH: multiply<<<1, 1>>>(u64[2] 0x8000000000000001 3, u64[2] 6 2, out)
; EXPECT: out = 6 23

; CHECK-LABEL: .entry multiply(
; CHECK: mul.hi.u64
; CHECK-COUNT-2: mad.lo.s64
define ptx_kernel void @multiply(i128 %a, i128 %b, ptr %out) {
  %product = mul i128 %a, %b
  store i128 %product, ptr %out
  ret void
}
