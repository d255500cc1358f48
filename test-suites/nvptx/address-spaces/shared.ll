; Each block has its own shared array, whose writes all its threads see after a barrier.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; BUFFER: data i32[128] = iota
; LAUNCH: reverse<<<2, 64>>>(data)
; EXPECT: data[0:64] = iota 63 -1
; EXPECT: data[64:128] = iota 127 -1

@tile = internal addrspace(3) global [64 x i32] poison

; CHECK-LABEL: .entry reverse(
; CHECK: .shared .align 4 .b8 tile[256];
; CHECK: st.shared.b32
; CHECK: bar.sync 0;
; CHECK: ld.shared.b32
define ptx_kernel void @reverse(ptr %data) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %row = getelementptr [64 x i32], ptr %data, i32 %block
  %row.tid = getelementptr i32, ptr %row, i32 %tid
  %mine = load i32, ptr %row.tid
  %tile.tid = getelementptr i32, ptr addrspace(3) @tile, i32 %tid
  store i32 %mine, ptr addrspace(3) %tile.tid
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %mirror = sub i32 63, %tid
  %tile.mirror = getelementptr i32, ptr addrspace(3) @tile, i32 %mirror
  %theirs = load i32, ptr addrspace(3) %tile.mirror
  store i32 %theirs, ptr %row.tid
  ret void
}
