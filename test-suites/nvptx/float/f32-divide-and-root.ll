; f32 division and square root are correctly rounded by default.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; BUFFER: out f32[2]
; LAUNCH: exact<<<1, 1>>>(f32 2, f32 3, out)
; EXPECT: out = 0x3f2aaaab 0x3fb504f3
; LAUNCH: exact<<<1, 1>>>(f32 -1, f32 0, out)
; EXPECT: out = -inf nan

; CHECK-LABEL: .entry exact(
; CHECK-DAG: div.rn.f32 {{%r[0-9]+}}, [[A:%r[0-9]+]],
; CHECK-DAG: sqrt.rn.f32 {{%r[0-9]+}}, [[A]];
define ptx_kernel void @exact(float %a, float %b, ptr %out) {
  %quotient = fdiv float %a, %b
  %root = call float @llvm.sqrt.f32(float %a)
  store float %quotient, ptr %out
  %out.1 = getelementptr float, ptr %out, i32 1
  store float %root, ptr %out.1
  ret void
}
