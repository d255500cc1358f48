; Butterfly shuffles leave the sum of each group of four lanes in all four.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; BUFFER: data f32[32] = iota
; LAUNCH: sums<<<1, 32>>>(data)
; EXPECT: data[0:8] = 6 6 6 6 22 22 22 22
; EXPECT: data[28:32] = fill 118

; CHECK-LABEL: .entry sums(
; CHECK: shfl.sync.bfly.b32 {{%r[0-9]+}}, {{%r[0-9]+}}, 1, 31, -1;
; CHECK: shfl.sync.bfly.b32 {{%r[0-9]+}}, {{%r[0-9]+}}, 2, 31, -1;
define ptx_kernel void @sums(ptr %data) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %data.tid = getelementptr float, ptr %data, i32 %tid
  %one = load float, ptr %data.tid
  %neighbour = call float @llvm.nvvm.shfl.sync.bfly.f32(i32 -1, float %one, i32 1, i32 31)
  %two = fadd float %one, %neighbour
  %other_two = call float @llvm.nvvm.shfl.sync.bfly.f32(i32 -1, float %two, i32 2, i32 31)
  %four = fadd float %two, %other_two
  store float %four, ptr %data.tid
  ret void
}
