; sm_90 adds and multiplies pairs of bfloats natively.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_90 | FileCheck %s
; RUN: %if ptxas-sm_90 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_90 | %ptxas-verify -arch=sm_90 %}
; RUN: %if gpu-sm_90 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_90 | %gpu-run %s %}

; BUFFER: out bf16[4]
; LAUNCH: native<<<1, 1>>>(bf16[2] 256 -1.5, bf16[2] 3 4, out)
; EXPECT: out = 260 2.5 768 -6

; CHECK-LABEL: .entry native(
; CHECK-DAG: add.rn.bf16x2
; CHECK-DAG: mul.rn.bf16x2
define ptx_kernel void @native(<2 x bfloat> %a, <2 x bfloat> %b, ptr %out) {
  %sum = fadd <2 x bfloat> %a, %b
  %product = fmul <2 x bfloat> %a, %b
  store <2 x bfloat> %sum, ptr %out
  %out.1 = getelementptr <2 x bfloat>, ptr %out, i32 1
  store <2 x bfloat> %product, ptr %out.1
  ret void
}
