// A tensor map passed as a grid constant guides a copy that keeps the greater of each two values.
// REQUIRES: llc-ge-22
// RUN: mlir-translate --mlir-to-llvmir %s | llc -mtriple=nvptx64 -mcpu=sm_90 -mattr=+ptx80 > %t.ptx
// RUN: FileCheck %s < %t.ptx
// RUN: %if ptxas-sm_90 && ptxas-isa-8.0 %{ %ptxas-verify -arch=sm_90 < %t.ptx %}
// RUN: %if gpu-sm_90 && ptxas-isa-8.0 %{ %gpu-run %s < %t.ptx %}

// BUFFER: matrix i32[16] = iota
// TENSORMAP: map = matrix dims(8, 2) box(4, 1)
// LAUNCH: raise<<<1, 1>>>(map, i32 4, i32 1, i32[4] 20 -1 14 16)
// EXPECT: matrix[0:12] = iota
// EXPECT: matrix[12:16] = 20 13 14 16

// CHECK-LABEL: .entry raise(
// CHECK: cvta.param.u64 [[MAP:%rd[0-9]+]],
// CHECK: cp.reduce.async.bulk.tensor.2d.global.shared::cta.max.tile.bulk_group [[[MAP]],
llvm.mlir.global internal @tile() {addr_space = 3 : i32, alignment = 128 : i64} : vector<4xi32>
llvm.func @raise(%map: !llvm.ptr {llvm.byval = !llvm.array<128 x i8>, llvm.align = 64 : i64, nvvm.grid_constant},
                 %column: i32, %row: i32, %words: vector<4xi32>) attributes {nvvm.kernel} {
  %tile = llvm.mlir.addressof @tile : !llvm.ptr<3>
  llvm.store %words, %tile : vector<4xi32>, !llvm.ptr<3>
  nvvm.fence.proxy {kind = #nvvm.proxy_kind<async>}
  nvvm.cp.async.bulk.tensor.reduce %map, %tile, box[%column, %row] {redKind = #nvvm.tma_redux_kind<max>}
      : !llvm.ptr, !llvm.ptr<3>
  nvvm.cp.async.bulk.commit.group
  nvvm.cp.async.bulk.wait_group 0
  llvm.return
}
