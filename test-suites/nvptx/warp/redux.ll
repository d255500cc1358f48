; On sm_80 a warp's sum and minimum are one instruction each, and reach every lane.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_80 | FileCheck %s
; RUN: %if ptxas-sm_80 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_80 | %ptxas-verify -arch=sm_80 %}
; RUN: %if gpu-sm_80 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_80 | %gpu-run %s %}

; BUFFER: sums i32[32] = iota -10
; BUFFER: minima i32[32]
; LAUNCH: reduce<<<1, 32>>>(sums, minima)
; EXPECT: sums = fill 176
; EXPECT: minima = fill -10

; CHECK-LABEL: .entry reduce(
; CHECK: redux.sync.add.s32 {{%r[0-9]+}}, [[X:%r[0-9]+]],
; CHECK: redux.sync.min.s32 {{%r[0-9]+}}, [[X]],
define ptx_kernel void @reduce(ptr %sums, ptr %minima) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %sums.tid = getelementptr i32, ptr %sums, i32 %tid
  %x = load i32, ptr %sums.tid
  %sum = call i32 @llvm.nvvm.redux.sync.add(i32 %x, i32 -1)
  %min = call i32 @llvm.nvvm.redux.sync.min(i32 %x, i32 -1)
  store i32 %sum, ptr %sums.tid
  %minima.tid = getelementptr i32, ptr %minima, i32 %tid
  store i32 %min, ptr %minima.tid
  ret void
}
