// Bulk copies bring bytes in under an mbarrier, and take them out in a group.
// REQUIRES: llc-ge-22
// RUN: mlir-translate --mlir-to-llvmir %s | llc -mtriple=nvptx64 -mcpu=sm_90 -mattr=+ptx80 > %t.ptx
// RUN: FileCheck %s < %t.ptx
// RUN: %if ptxas-sm_90 && ptxas-isa-8.0 %{ %ptxas-verify -arch=sm_90 < %t.ptx %}
// RUN: %if gpu-sm_90 && ptxas-isa-8.0 %{ %gpu-run %s < %t.ptx %}

// BUFFER: in i32[16] = iota 1
// BUFFER: out i32[16] = fill 0
// LAUNCH: relay<<<1, 1>>>(in, out, i32 48)
// EXPECT: out[0:12] = iota 1
// EXPECT: out[12:16] = fill 0

// CHECK-LABEL: .entry relay(
// CHECK: mbarrier.arrive.expect_tx
// CHECK: cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes
// CHECK: mbarrier.try_wait
// CHECK: cp.async.bulk.global.shared::cta.bulk_group
// CHECK-NEXT: cp.async.bulk.commit_group;
// CHECK-NEXT: cp.async.bulk.wait_group 0;
llvm.mlir.global internal @tile() {addr_space = 3 : i32, alignment = 16 : i64} : !llvm.array<16 x i32>
llvm.mlir.global internal @barrier() {addr_space = 3 : i32, alignment = 8 : i64} : i64
llvm.func @relay(%in: !llvm.ptr<1>, %out: !llvm.ptr<1>, %bytes: i32) attributes {nvvm.kernel} {
  %one = llvm.mlir.constant(1 : i32) : i32
  %tile = llvm.mlir.addressof @tile : !llvm.ptr<3>
  %in_cluster = llvm.addrspacecast %tile : !llvm.ptr<3> to !llvm.ptr<7>
  %barrier = llvm.mlir.addressof @barrier : !llvm.ptr<3>
  nvvm.mbarrier.init %barrier, %one : !llvm.ptr<3>, i32
  nvvm.fence.proxy {kind = #nvvm.proxy_kind<async>}
  %phase = nvvm.mbarrier.arrive.expect_tx %barrier, %bytes : !llvm.ptr<3>, i32 -> i64
  nvvm.cp.async.bulk.shared.cluster.global %in_cluster, %in, %barrier, %bytes : !llvm.ptr<7>, !llvm.ptr<1>
  llvm.br ^wait
^wait:
  %has_landed = nvvm.mbarrier.try_wait %barrier, %phase : !llvm.ptr<3>, i64 -> i1
  llvm.cond_br %has_landed, ^send, ^wait
^send:
  nvvm.cp.async.bulk.global.shared.cta %out, %tile, %bytes : !llvm.ptr<1>, !llvm.ptr<3>
  nvvm.cp.async.bulk.commit.group
  nvvm.cp.async.bulk.wait_group 0
  llvm.return
}
