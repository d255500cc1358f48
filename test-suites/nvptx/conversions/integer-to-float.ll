; Conversion from an integer respects its signedness, and rounds ties to even.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; BUFFER: out f32[2]
; LAUNCH: convert<<<1, 1>>>(i32 -1, out)
; EXPECT: out = -1 4294967296
; LAUNCH: convert<<<1, 1>>>(i32 16777219, out)
; EXPECT: out = 16777220 16777220

; CHECK-LABEL: .entry convert(
; CHECK-DAG: cvt.rn.f32.s32 {{%r[0-9]+}}, [[X:%r[0-9]+]];
; CHECK-DAG: cvt.rn.f32.u32 {{%r[0-9]+}}, [[X]];
define ptx_kernel void @convert(i32 %x, ptr %out) {
  %signed = sitofp i32 %x to float
  %unsigned = uitofp i32 %x to float
  store float %signed, ptr %out
  %out.1 = getelementptr float, ptr %out, i32 1
  store float %unsigned, ptr %out.1
  ret void
}
