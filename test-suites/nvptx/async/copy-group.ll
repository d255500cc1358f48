; Data copied asynchronously to shared memory is there once its group has been waited for.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_80 | FileCheck %s
; RUN: %if ptxas-sm_80 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_80 | %ptxas-verify -arch=sm_80 %}
; RUN: %if gpu-sm_80 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_80 | %gpu-run %s %}

; BUFFER: in i32[8] = iota
; BUFFER: out i32[8]
; LAUNCH: swap_halves<<<1, 2>>>(in, out)
; EXPECT: out = 4 5 6 7 0 1 2 3

@tile = internal addrspace(3) global [2 x <4 x i32>] poison

; CHECK-LABEL: .entry swap_halves(
; CHECK: cp.async.cg.shared.global [{{%rd[0-9]+}}], [{{%rd[0-9]+}}], 16;
; CHECK: cp.async.commit_group;
; CHECK: cp.async.wait_group 0;
; CHECK: ld.shared.v4.b32
define ptx_kernel void @swap_halves(ptr addrspace(1) %in, ptr %out) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %from = getelementptr <4 x i32>, ptr addrspace(1) %in, i32 %tid
  %to = getelementptr <4 x i32>, ptr addrspace(3) @tile, i32 %tid
  call void @llvm.nvvm.cp.async.cg.shared.global.16(ptr addrspace(3) %to, ptr addrspace(1) %from)
  call void @llvm.nvvm.cp.async.commit.group()
  call void @llvm.nvvm.cp.async.wait.group(i32 0)
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %other = xor i32 %tid, 1
  %tile.other = getelementptr <4 x i32>, ptr addrspace(3) @tile, i32 %other
  %words = load <4 x i32>, ptr addrspace(3) %tile.other
  %out.tid = getelementptr <4 x i32>, ptr %out, i32 %tid
  store <4 x i32> %words, ptr %out.tid
  ret void
}
