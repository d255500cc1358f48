; sm_100 computes a pair of floats in one 64-bit register, where sm_90 needs two instructions.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_100 | FileCheck %s --check-prefix=PACKED
; RUN: %if ptxas-sm_100 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_100 | %ptxas-verify -arch=sm_100 %}
; RUN: %if gpu-sm_100 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_100 | %gpu-run %s %}
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_90 | FileCheck %s --check-prefix=SCALAR
; RUN: %if ptxas-sm_90 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_90 | %ptxas-verify -arch=sm_90 %}
; RUN: %if gpu-sm_90 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_90 | %gpu-run %s %}

; BUFFER: data f32[2] = 3 -0.5
; LAUNCH: square_plus_self<<<1, 1>>>(data)
; EXPECT: data = 12 -0.25

; PACKED: fma.rn.f32x2 {{%rd[0-9]+}}, {{%rd[0-9]+}}, {{%rd[0-9]+}}, {{%rd[0-9]+}};
; SCALAR-COUNT-2: fma.rn.f32 {{%r[0-9]+}},
define ptx_kernel void @square_plus_self(ptr %data) {
  %x = load <2 x float>, ptr %data
  %result = call <2 x float> @llvm.fma.v2f32(<2 x float> %x, <2 x float> %x, <2 x float> %x)
  store <2 x float> %result, ptr %data
  ret void
}
