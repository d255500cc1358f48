; Before sm_80, a bfloat sum is taken in f32 and rounded to even with integer operations.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; Above 256 the spacing is 2, so 257 and 259 are ties.
; BUFFER: out bf16[1]
; LAUNCH: add<<<1, 1>>>(bf16 256, bf16 1, out)
; EXPECT: out = 256
; LAUNCH: add<<<1, 1>>>(bf16 256, bf16 3, out)
; EXPECT: out = 260

; CHECK-LABEL: .entry add(
; CHECK-NOT: bf16
; CHECK: add.rn.f32
; CHECK: add.s32 {{%r[0-9]+}}, {{%r[0-9]+}}, 32767;
; CHECK-NOT: bf16
define ptx_kernel void @add(bfloat %a, bfloat %b, ptr %out) {
  %sum = fadd bfloat %a, %b
  store bfloat %sum, ptr %out
  ret void
}
