; sm_80 adds bfloats with an fma by 1, and multiplies them with an fma onto -0.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_80 | FileCheck %s
; RUN: %if ptxas-sm_80 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_80 | %ptxas-verify -arch=sm_80 %}
; RUN: %if gpu-sm_80 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_80 | %gpu-run %s %}

; BUFFER: out bf16[2]
; LAUNCH: arithmetic<<<1, 1>>>(bf16 256, bf16 3, out)
; EXPECT: out = 260 768
; LAUNCH: arithmetic<<<1, 1>>>(bf16 -2, bf16 0, out)
; EXPECT: out = -2 -0.0

; CHECK-LABEL: .entry arithmetic(
; CHECK-DAG: mov.b16 [[ONE:%rs[0-9]+]], 0x3F80;
; CHECK-DAG: fma.rn.bf16 {{%rs[0-9]+}}, {{%rs[0-9]+}}, [[ONE]], {{%rs[0-9]+}};
; CHECK-DAG: mov.b16 [[ZERO:%rs[0-9]+]], 0x8000;
; CHECK-DAG: fma.rn.bf16 {{%rs[0-9]+}}, {{%rs[0-9]+}}, {{%rs[0-9]+}}, [[ZERO]];
define ptx_kernel void @arithmetic(bfloat %a, bfloat %b, ptr %out) {
  %sum = fadd bfloat %a, %b
  %product = fmul bfloat %a, %b
  store bfloat %sum, ptr %out
  %out.1 = getelementptr bfloat, ptr %out, i32 1
  store bfloat %product, ptr %out.1
  ret void
}
