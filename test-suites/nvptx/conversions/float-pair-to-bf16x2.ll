; Two floats narrow to bfloat in one instruction, whose first operand is the upper element.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_80 | FileCheck %s
; RUN: %if ptxas-sm_80 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_80 | %ptxas-verify -arch=sm_80 %}
; RUN: %if gpu-sm_80 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_80 | %gpu-run %s %}

; BUFFER: out bf16[2]
; LAUNCH: pack<<<1, 1>>>(f32 1.5, f32 259, out)
; EXPECT: out = 1.5 260

; CHECK-LABEL: .entry pack(
; CHECK-DAG: ld.param.b32 [[LOWER:%r[0-9]+]], [pack_param_0];
; CHECK-DAG: ld.param.b32 [[UPPER:%r[0-9]+]], [pack_param_1];
; CHECK: cvt.rn.bf16x2.f32 {{%r[0-9]+}}, [[UPPER]], [[LOWER]];
define ptx_kernel void @pack(float %lower, float %upper, ptr %out) {
  %one = insertelement <2 x float> poison, float %lower, i32 0
  %both = insertelement <2 x float> %one, float %upper, i32 1
  %packed = fptrunc <2 x float> %both to <2 x bfloat>
  store <2 x bfloat> %packed, ptr %out
  ret void
}
