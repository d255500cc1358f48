; sm_90 adds and compares two shorts at once, with no carry from one to the other.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_90 -mattr=+ptx80 | FileCheck %s
; RUN: %if ptxas-sm_90 && ptxas-isa-8.0 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_90 -mattr=+ptx80 | %ptxas-verify -arch=sm_90 %}
; RUN: %if gpu-sm_90 && ptxas-isa-8.0 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_90 -mattr=+ptx80 | %gpu-run %s %}

; BUFFER: out i16[4]
; LAUNCH: packed<<<1, 1>>>(i16[2] -1 30, i16[2] 1 12, out)
; EXPECT: out = 0 42 1 30

; CHECK-LABEL: .entry packed(
; CHECK-DAG: add.s16x2
; CHECK-DAG: max.s16x2
define ptx_kernel void @packed(<2 x i16> %a, <2 x i16> %b, ptr %out) {
  %sum = add <2 x i16> %a, %b
  %max = call <2 x i16> @llvm.smax.v2i16(<2 x i16> %a, <2 x i16> %b)
  store <2 x i16> %sum, ptr %out
  %out.1 = getelementptr <2 x i16>, ptr %out, i32 1
  store <2 x i16> %max, ptr %out.1
  ret void
}
