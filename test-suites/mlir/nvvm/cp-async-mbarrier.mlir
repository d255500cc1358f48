// An mbarrier can wait for a cp.async, in place of a group.
// REQUIRES: llc-ge-22
// RUN: mlir-translate --mlir-to-llvmir %s | llc -mtriple=nvptx64 -mcpu=sm_80 > %t.ptx
// RUN: FileCheck %s < %t.ptx
// RUN: %if ptxas-sm_80 %{ %ptxas-verify -arch=sm_80 < %t.ptx %}
// RUN: %if gpu-sm_80 %{ %gpu-run %s < %t.ptx %}

// BUFFER: in i32[4] = 1 2 3 4
// BUFFER: out i32[4]
// LAUNCH: stage<<<1, 1>>>(in, out)
// EXPECT: out = 1 2 3 4

// CHECK-LABEL: .entry stage(
// CHECK: mbarrier.init.shared.b64
// CHECK: cp.async.cg.shared.global [{{.*}}], [{{.*}}], 16;
// CHECK: cp.async.mbarrier.arrive.shared.b64
// CHECK: mbarrier.arrive.shared.b64
// CHECK: mbarrier.test_wait.shared.b64
llvm.mlir.global internal @tile() {addr_space = 3 : i32, alignment = 16 : i64} : vector<4xi32>
llvm.mlir.global internal @barrier() {addr_space = 3 : i32, alignment = 8 : i64} : i64
llvm.func @stage(%in: !llvm.ptr<1>, %out: !llvm.ptr<1>) attributes {nvvm.kernel} {
  %one = llvm.mlir.constant(1 : i32) : i32
  %tile = llvm.mlir.addressof @tile : !llvm.ptr<3>
  %barrier = llvm.mlir.addressof @barrier : !llvm.ptr<3>
  nvvm.mbarrier.init %barrier, %one : !llvm.ptr<3>, i32
  nvvm.cp.async.shared.global %tile, %in, 16, cache = cg : !llvm.ptr<3>, !llvm.ptr<1>
  nvvm.cp.async.mbarrier.arrive %barrier : !llvm.ptr<3>
  %phase = nvvm.mbarrier.arrive %barrier : !llvm.ptr<3> -> i64
  llvm.br ^wait
^wait:
  %has_landed = nvvm.mbarrier.test.wait %barrier, %phase : !llvm.ptr<3>, i64 -> i1
  llvm.cond_br %has_landed, ^read, ^wait
^read:
  %words = llvm.load %tile : !llvm.ptr<3> -> vector<4xi32>
  llvm.store %words, %out : vector<4xi32>, !llvm.ptr<1>
  llvm.return
}
