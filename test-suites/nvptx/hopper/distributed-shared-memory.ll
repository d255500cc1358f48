; A block reads its neighbour's shared memory through mapa, between two cluster barriers.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_90 | FileCheck %s
; RUN: %if ptxas-sm_90 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_90 | %ptxas-verify -arch=sm_90 %}
; RUN: %if gpu-sm_90 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_90 | %gpu-run %s %}

; BUFFER: out i32[4]
; LAUNCH: peek<<<4, 1, cluster=2>>>(out)
; EXPECT: out = 1 0 3 2

@cell = internal addrspace(3) global i32 poison

; CHECK-LABEL: .entry peek(
; CHECK: barrier.cluster.arrive;
; CHECK: barrier.cluster.wait;
; CHECK: mapa.shared::cluster.u64 [[REMOTE:%rd[0-9]+]],
; CHECK: ld.shared::cluster.b32 {{%r[0-9]+}}, [[[REMOTE]]];
define ptx_kernel void @peek(ptr %out) {
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %rank = call i32 @llvm.nvvm.read.ptx.sreg.cluster.ctarank()
  store i32 %block, ptr addrspace(3) @cell
  call void @llvm.nvvm.barrier.cluster.arrive()
  call void @llvm.nvvm.barrier.cluster.wait()
  %neighbour = xor i32 %rank, 1
  %remote = call ptr addrspace(7) @llvm.nvvm.mapa.shared.cluster(ptr addrspace(3) @cell, i32 %neighbour)
  %value = load i32, ptr addrspace(7) %remote
  %out.block = getelementptr i32, ptr %out, i32 %block
  store i32 %value, ptr %out.block
  ; Neither block may end while the other still reads from it.
  call void @llvm.nvvm.barrier.cluster.arrive()
  call void @llvm.nvvm.barrier.cluster.wait()
  ret void
}
