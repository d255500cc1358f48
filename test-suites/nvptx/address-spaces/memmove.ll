; A memmove of run-time length becomes loops that copy overlapping bytes in the safe direction.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; BUFFER: data u8[8] = iota
; LAUNCH: move<<<1, 1>>>(data, i32 2, i32 0, i64 5)
; EXPECT: data = 0 1 0 1 2 3 4 7
; LAUNCH: move<<<1, 1>>>(data, i32 0, i32 3, i64 5)
; EXPECT: data = 1 2 3 4 7 3 4 7

; CHECK-LABEL: .entry move(
; CHECK-NOT: call
; CHECK: ld.global.b8
; CHECK: st.global.b8
; CHECK: ld.global.b8
; CHECK: st.global.b8
; CHECK-NOT: call
define ptx_kernel void @move(ptr %data, i32 %to, i32 %from, i64 %count) {
  %target = getelementptr i8, ptr %data, i32 %to
  %source = getelementptr i8, ptr %data, i32 %from
  call void @llvm.memmove.p0.p0.i64(ptr %target, ptr %source, i64 %count, i1 false)
  ret void
}
