; A tensor map is edited in place, and then published to the tensor-map proxy with a fence.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_90a -mattr=+ptx83 | FileCheck %s
; RUN: %if ptxas-sm_90a && ptxas-isa-8.3 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_90a -mattr=+ptx83 | %ptxas-verify -arch=sm_90a %}

; CHECK-LABEL: retarget(
; CHECK: tensormap.replace.tile.global_address.global.b1024.b64 [[[MAP:%rd[0-9]+]]], {{%rd[0-9]+}};
; CHECK: tensormap.replace.tile.global_dim.global.b1024.b32 [[[MAP]]], 1, {{%r[0-9]+}};
; CHECK: fence.proxy.tensormap::generic.release.gpu;
define void @retarget(ptr addrspace(1) %map, i64 %address, i32 %rows) {
  call void @llvm.nvvm.tensormap.replace.global.address.p1(ptr addrspace(1) %map, i64 %address)
  call void @llvm.nvvm.tensormap.replace.global.dim.p1(ptr addrspace(1) %map, i32 1, i32 %rows)
  call void @llvm.nvvm.fence.proxy.tensormap_generic.release.gpu()
  ret void
}
