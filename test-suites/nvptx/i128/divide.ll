; 128-bit division expands to a loop, because there is no runtime library to call.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; (10 * 2^64 + 20) / 4 is 2.5 * 2^64 + 5.
; BUFFER: out u64[2]
; LAUNCH: divide<<<1, 1>>>(u64[2] 20 10, u64[2] 4 0, out)
; EXPECT: out = 0x8000000000000005 2
; LAUNCH: divide<<<1, 1>>>(u64[2] 20 10, u64[2] 0 3, out)
; EXPECT: out = 3 0

; CHECK-NOT: __udivti3
; CHECK-LABEL: .entry divide(
; CHECK: clz.b64
; CHECK: bra
; CHECK-NOT: call
define ptx_kernel void @divide(i128 %a, i128 %b, ptr %out) {
  %quotient = udiv i128 %a, %b
  store i128 %quotient, ptr %out
  ret void
}
