; A shuffle's predicate is false in the lanes whose source lies beyond the warp.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; BUFFER: data i32[32] = iota 100
; LAUNCH: shift_down<<<1, 32>>>(data)
; EXPECT: data[0:29] = iota 103
; EXPECT: data[29:32] = fill -1

; CHECK-LABEL: .entry shift_down(
; CHECK: shfl.sync.down.b32 [[VALUE:%r[0-9]+]]|[[VALID:%p[0-9]+]], {{%r[0-9]+}}, 3, 31, -1;
; CHECK: selp.b32 {{%r[0-9]+}}, [[VALUE]], -1, [[VALID]];
define ptx_kernel void @shift_down(ptr %data) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %data.tid = getelementptr i32, ptr %data, i32 %tid
  %mine = load i32, ptr %data.tid
  %result = call {i32, i1} @llvm.nvvm.shfl.sync.down.i32p(i32 -1, i32 %mine, i32 3, i32 31)
  %value = extractvalue {i32, i1} %result, 0
  %valid = extractvalue {i32, i1} %result, 1
  %marked = select i1 %valid, i32 %value, i32 -1
  store i32 %marked, ptr %data.tid
  ret void
}
