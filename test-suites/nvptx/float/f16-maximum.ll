; The maximum of two halves goes through f32 on sm_75, and is native from sm_80.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s --check-prefix=TURING
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_80 | FileCheck %s --check-prefix=AMPERE
; RUN: %if ptxas-sm_80 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_80 | %ptxas-verify -arch=sm_80 %}
; RUN: %if gpu-sm_80 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_80 | %gpu-run %s %}

; BUFFER: out f16[1]
; LAUNCH: greater<<<1, 1>>>(f16 -1.5, f16 0.25, out)
; EXPECT: out = 0.25
; LAUNCH: greater<<<1, 1>>>(f16 -1.5, f16 nan, out)
; EXPECT: out = -1.5

; TURING: max.f32 [[MAX:%r[0-9]+]],
; TURING: cvt.rn.f16.f32 {{%rs[0-9]+}}, [[MAX]];
; AMPERE: max.f16 [[MAX:%rs[0-9]+]],
; AMPERE: st.global.b16 [{{%rd[0-9]+}}], [[MAX]];
define ptx_kernel void @greater(half %a, half %b, ptr %out) {
  %max = call half @llvm.maxnum.f16(half %a, half %b)
  store half %max, ptr %out
  ret void
}
