; Half arithmetic is native: it rounds ties to even at 11 bits, and overflows above 65504.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; BUFFER: out f16[2]
; LAUNCH: native<<<1, 1>>>(f16 2048, f16 3, out)
; EXPECT: out = 2052 6144
; LAUNCH: native<<<1, 1>>>(f16 256, f16 256, out)
; EXPECT: out = 512 inf

; CHECK-LABEL: .entry native(
; CHECK-DAG: add.rn.f16
; CHECK-DAG: mul.rn.f16
define ptx_kernel void @native(half %a, half %b, ptr %out) {
  %sum = fadd half %a, %b
  %product = fmul half %a, %b
  store half %sum, ptr %out
  %out.1 = getelementptr half, ptr %out, i32 1
  store half %product, ptr %out.1
  ret void
}
