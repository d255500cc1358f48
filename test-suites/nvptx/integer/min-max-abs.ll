; The minimum, maximum and absolute value are single instructions that respect signedness.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; BUFFER: out i32[3]
; LAUNCH: extremes<<<1, 1>>>(i32 -5, i32 3, out)
; EXPECT: out = -5 -5 5
; LAUNCH: extremes<<<1, 1>>>(i32 9, i32 3, out)
; EXPECT: out = 3 9 9

; CHECK-LABEL: .entry extremes(
; CHECK-DAG: min.s32 {{%r[0-9]+}}, [[A:%r[0-9]+]], [[B:%r[0-9]+]];
; CHECK-DAG: max.u32 {{%r[0-9]+}}, [[A]], [[B]];
; CHECK-DAG: abs.s32 {{%r[0-9]+}}, [[A]];
define ptx_kernel void @extremes(i32 %a, i32 %b, ptr %out) {
  %min = call i32 @llvm.smin.i32(i32 %a, i32 %b)
  %max = call i32 @llvm.umax.i32(i32 %a, i32 %b)
  %abs = call i32 @llvm.abs.i32(i32 %a, i1 false)
  store i32 %min, ptr %out
  %out.1 = getelementptr i32, ptr %out, i32 1
  store i32 %max, ptr %out.1
  %out.2 = getelementptr i32, ptr %out, i32 2
  store i32 %abs, ptr %out.2
  ret void
}
