; Signed division rounds towards zero, and unsigned division sees the same bits as a large number.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; BUFFER: out i32[2]
; LAUNCH: divide<<<1, 1>>>(i32 -7, i32 2, out)
; EXPECT: out = -3 0x7ffffffc
; LAUNCH: divide<<<1, 1>>>(i32 7, i32 -2, out)
; EXPECT: out = -3 0

; CHECK-LABEL: .entry divide(
; CHECK-DAG: div.s32 {{%r[0-9]+}}, [[A:%r[0-9]+]], [[B:%r[0-9]+]];
; CHECK-DAG: div.u32 {{%r[0-9]+}}, [[A]], [[B]];
define ptx_kernel void @divide(i32 %a, i32 %b, ptr %out) {
  %signed = sdiv i32 %a, %b
  %unsigned = udiv i32 %a, %b
  store i32 %signed, ptr %out
  %out.1 = getelementptr i32, ptr %out, i32 1
  store i32 %unsigned, ptr %out.1
  ret void
}
