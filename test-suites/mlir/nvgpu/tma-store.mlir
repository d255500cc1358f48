// nvgpu.tma.async.store writes a shared tile to one box of a matrix, and leaves the rest alone.
// REQUIRES: llc-ge-22
// RUN: mlir-opt %s --convert-nvgpu-to-nvvm --convert-gpu-to-nvvm --reconcile-unrealized-casts \
// RUN:   | sed -n '/gpu.module/,/^  }/p' | mlir-translate --no-implicit-module --mlir-to-llvmir \
// RUN:   | llc -mtriple=nvptx64 -mcpu=sm_90 -mattr=+ptx80 > %t.ptx
// RUN: FileCheck %s < %t.ptx
// RUN: %if ptxas-sm_90 && ptxas-isa-8.0 %{ %ptxas-verify -arch=sm_90 < %t.ptx %}
// RUN: %if gpu-sm_90 && ptxas-isa-8.0 %{ %gpu-run %s < %t.ptx %}

// BUFFER: matrix i32[16] = fill 0
// TENSORMAP: map = matrix dims(8, 2) box(4, 1)
// LAUNCH: put<<<1, 1>>>(&map, i64 4, i64 1)
// EXPECT: matrix[0:12] = fill 0
// EXPECT: matrix[12:16] = 5 6 7 8

// CHECK-LABEL: .entry put(
// CHECK: fence.proxy.async
// CHECK: cp.async.bulk.tensor.2d.global.shared::cta{{.*}}.bulk_group
// CHECK: cp.async.bulk.wait_group 0;
!tile = memref<1x4xi32, 3>
!map = !nvgpu.tensormap.descriptor<tensor = !tile, swizzle = none, l2promo = none, oob = zero, interleave = none>
gpu.module @kernels {
  memref.global "private" @tile : !tile {alignment = 128}
  gpu.func @put(%address: !llvm.ptr, %column: index, %row: index) kernel {
    %c0 = arith.constant 0 : index
    %values = arith.constant dense<[5, 6, 7, 8]> : vector<4xi32>
    %map = builtin.unrealized_conversion_cast %address : !llvm.ptr to !map
    %tile = memref.get_global @tile : !tile
    vector.store %values, %tile[%c0, %c0] : !tile, vector<4xi32>
    nvvm.fence.proxy {kind = #nvvm.proxy_kind<async>}
    nvgpu.tma.async.store %tile to %map[%column, %row] : !tile -> !map
    nvvm.cp.async.bulk.commit.group
    nvvm.cp.async.bulk.wait_group 0
    gpu.return
  }
}
