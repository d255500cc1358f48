; A reducing tensor copy adds a shared tile into one box of a matrix, and leaves the rest alone.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_90 -mattr=+ptx80 | FileCheck %s
; RUN: %if ptxas-sm_90 && ptxas-isa-8.0 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_90 -mattr=+ptx80 | %ptxas-verify -arch=sm_90 %}
; RUN: %if gpu-sm_90 && ptxas-isa-8.0 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_90 -mattr=+ptx80 | %gpu-run %s %}

; BUFFER: matrix u32[16] = fill 100
; TENSORMAP: map = matrix dims(8, 2) box(4, 1)
; LAUNCH: accumulate<<<1, 1>>>(map, u32[4] 1 2 3 4)
; EXPECT: matrix[0:12] = fill 100
; EXPECT: matrix[12:16] = 101 102 103 104

@tile = internal addrspace(3) global <4 x i32> poison, align 128

; CHECK-LABEL: .entry accumulate(
; CHECK: cvta.param.u64 [[MAP:%rd[0-9]+]],
; CHECK: cp.reduce.async.bulk.tensor.2d.global.shared::cta.add.tile.bulk_group [[[MAP]],
define ptx_kernel void @accumulate(ptr byval([128 x i8]) align 64 "nvvm.grid_constant" %map, <4 x i32> %words) {
  store <4 x i32> %words, ptr addrspace(3) @tile
  call void @llvm.nvvm.fence.proxy.async.shared_cta()
  call void @llvm.nvvm.cp.async.bulk.tensor.reduce.add.tile.2d(
      ptr addrspace(3) @tile, ptr %map, i32 4, i32 1, i64 0, i1 false)
  call void @llvm.nvvm.cp.async.bulk.commit.group()
  call void @llvm.nvvm.cp.async.bulk.wait.group(i32 0)
  ret void
}
