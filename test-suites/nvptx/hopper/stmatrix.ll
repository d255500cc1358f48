; stmatrix.trans writes a warp's fragments to shared memory as the transposed 8x8 tile.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_90 | FileCheck %s
; RUN: %if ptxas-sm_90 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_90 | %ptxas-verify -arch=sm_90 %}
; RUN: %if gpu-sm_90 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_90 | %gpu-run %s %}

; BUFFER: data u16[64] = iota
; LAUNCH: transpose<<<1, 32>>>(data)
; EXPECT: data[0:16] = 0 8 16 24 32 40 48 56 1 9 17 25 33 41 49 57
; EXPECT: data[56:64] = iota 7 8

@tile = internal addrspace(3) global [32 x i32] poison, align 16

; CHECK-LABEL: .entry transpose(
; CHECK: stmatrix.sync.aligned.m8n8.x1.trans.shared.b16
define ptx_kernel void @transpose(ptr %data) {
  %lane = call i32 @llvm.nvvm.read.ptx.sreg.laneid()
  %data.lane = getelementptr i32, ptr %data, i32 %lane
  %fragment = load i32, ptr %data.lane
  %row = and i32 %lane, 7
  %address = getelementptr [8 x i16], ptr addrspace(3) @tile, i32 %row
  call void @llvm.nvvm.stmatrix.sync.aligned.m8n8.x1.trans.b16.p3(ptr addrspace(3) %address, i32 %fragment)
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %tile.lane = getelementptr i32, ptr addrspace(3) @tile, i32 %lane
  %pair = load i32, ptr addrspace(3) %tile.lane
  store i32 %pair, ptr %data.lane
  ret void
}
