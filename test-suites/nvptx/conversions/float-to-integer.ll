; Conversion to an integer drops the fraction, whatever the sign or width.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; BUFFER: out i64[2]
; LAUNCH: truncate<<<1, 1>>>(f32 -2.75, f64 1e19, out)
; EXPECT: out = -2 0x8ac7230489e80000
; LAUNCH: truncate<<<1, 1>>>(f32 0x1p40, f64 0.999, out)
; EXPECT: out = 0x10000000000 0

; CHECK-LABEL: .entry truncate(
; CHECK-DAG: cvt.rzi.s64.f32
; CHECK-DAG: cvt.rzi.u64.f64
define ptx_kernel void @truncate(float %f, double %d, ptr %out) {
  %signed = fptosi float %f to i64
  %unsigned = fptoui double %d to i64
  store i64 %signed, ptr %out
  %out.1 = getelementptr i64, ptr %out, i32 1
  store i64 %unsigned, ptr %out.1
  ret void
}
