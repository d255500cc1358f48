; A tensor copy fetches one box of a matrix, and an mbarrier counts its bytes in.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_90 -mattr=+ptx80 | FileCheck %s
; RUN: %if ptxas-sm_90 && ptxas-isa-8.0 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_90 -mattr=+ptx80 | %ptxas-verify -arch=sm_90 %}
; RUN: %if gpu-sm_90 && ptxas-isa-8.0 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_90 -mattr=+ptx80 | %gpu-run %s %}

; BUFFER: matrix i32[32] = iota
; TENSORMAP: map = matrix dims(8, 4) box(4, 2)
; BUFFER: out i32[8]
; LAUNCH: fetch<<<1, 1>>>(map, i32 4, i32 1, out)
; EXPECT: out = 12 13 14 15 20 21 22 23

@tile = internal addrspace(3) global <8 x i32> poison, align 128
@barrier = internal addrspace(3) global i64 poison

; CHECK-LABEL: .entry fetch(
; CHECK: mbarrier.arrive.expect_tx
; CHECK: cp.async.bulk.tensor.2d.shared::cluster.global.tile.mbarrier::complete_tx::bytes
; CHECK: mbarrier.test_wait.parity
define ptx_kernel void @fetch(ptr byval([128 x i8]) align 64 "nvvm.grid_constant" %map, i32 %x, i32 %y, ptr %out) {
entry:
  call void @llvm.nvvm.mbarrier.init.shared(ptr addrspace(3) @barrier, i32 1)
  call void @llvm.nvvm.fence.proxy.async()
  call i64 @llvm.nvvm.mbarrier.arrive.expect.tx.scope.cta.space.cta(ptr addrspace(3) @barrier, i32 32)
  call void @llvm.nvvm.cp.async.bulk.tensor.g2s.tile.2d(
      ptr addrspace(7) addrspacecast (ptr addrspace(3) @tile to ptr addrspace(7)), ptr addrspace(3) @barrier,
      ptr %map, i32 %x, i32 %y, i16 0, i64 0, i1 false, i1 false, i32 0)
  br label %wait
wait:
  %patience = phi i32 [10000000, %entry], [%left, %wait]
  %left = sub i32 %patience, 1
  %landed = call i1 @llvm.nvvm.mbarrier.test.wait.parity.scope.cta.space.cta(ptr addrspace(3) @barrier, i32 0)
  %tired = icmp eq i32 %left, 0
  %stop = or i1 %landed, %tired
  br i1 %stop, label %read, label %wait
read:
  %box = load <8 x i32>, ptr addrspace(3) @tile
  store <8 x i32> %box, ptr %out
  ret void
}
