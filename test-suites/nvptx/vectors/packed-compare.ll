; Comparing two pairs of halves sets two predicates at once, one for each element.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; BUFFER: out i32[2]
; LAUNCH: less<<<1, 1>>>(f16[2] 1 5, f16[2] 2 4, out)
; EXPECT: out = -1 0

; CHECK-LABEL: .entry less(
; CHECK: setp.lt.f16x2 [[LOW:%p[0-9]+]]|[[HIGH:%p[0-9]+]],
; CHECK-DAG: selp.b32 {{%r[0-9]+}}, -1, 0, [[LOW]];
; CHECK-DAG: selp.b32 {{%r[0-9]+}}, -1, 0, [[HIGH]];
define ptx_kernel void @less(<2 x half> %a, <2 x half> %b, ptr %out) {
  %less = fcmp olt <2 x half> %a, %b
  %mask = sext <2 x i1> %less to <2 x i32>
  store <2 x i32> %mask, ptr %out
  ret void
}
