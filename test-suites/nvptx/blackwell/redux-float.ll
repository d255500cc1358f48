; sm_100a finds the greatest of a warp's floats in one instruction.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_100a | FileCheck %s
; RUN: %if ptxas-sm_100a %{ llc < %s -mtriple=nvptx64 -mcpu=sm_100a | %ptxas-verify -arch=sm_100a %}
; RUN: %if gpu-sm_100a %{ llc < %s -mtriple=nvptx64 -mcpu=sm_100a | %gpu-run %s %}

; BUFFER: data f32[32] = iota -20
; LAUNCH: greatest<<<1, 32>>>(data)
; EXPECT: data = fill 11

; CHECK-LABEL: .entry greatest(
; CHECK: redux.sync.max.f32
define ptx_kernel void @greatest(ptr %data) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %data.tid = getelementptr float, ptr %data, i32 %tid
  %x = load float, ptr %data.tid
  %max = call float @llvm.nvvm.redux.sync.fmax(float %x, i32 -1)
  store float %max, ptr %data.tid
  ret void
}
