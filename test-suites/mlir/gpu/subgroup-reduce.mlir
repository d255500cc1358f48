// With has-redux, gpu.subgroup_reduce is one instruction, and each warp has its own result.
// REQUIRES: llc-ge-22
// RUN: mlir-opt %s --convert-gpu-to-nvvm="has-redux use-bare-ptr-memref-call-conv" \
// RUN:   | sed -n '/gpu.module/,/^  }/p' | mlir-translate --no-implicit-module --mlir-to-llvmir \
// RUN:   | llc -mtriple=nvptx64 -mcpu=sm_80 > %t.ptx
// RUN: FileCheck %s < %t.ptx
// RUN: %if ptxas-sm_80 %{ %ptxas-verify -arch=sm_80 < %t.ptx %}
// RUN: %if gpu-sm_80 %{ %gpu-run %s < %t.ptx %}

// BUFFER: sums i32[64] = iota -8
// BUFFER: least i32[64]
// LAUNCH: per_warp<<<1, 64>>>(sums, least)
// EXPECT: sums[0:32] = fill 240
// EXPECT: sums[32:64] = fill 1264
// EXPECT: least[0:32] = fill -8
// EXPECT: least[32:64] = fill 24

// CHECK-LABEL: .entry per_warp(
// CHECK: redux.sync.add.s32
// CHECK: redux.sync.min.s32
gpu.module @kernels {
  gpu.func @per_warp(%sums: memref<64xi32>, %least: memref<64xi32>) kernel {
    %x = gpu.thread_id x
    %mine = memref.load %sums[%x] : memref<64xi32>
    %sum = gpu.subgroup_reduce add %mine uniform : (i32) -> i32
    %min = gpu.subgroup_reduce minsi %mine uniform : (i32) -> i32
    memref.store %sum, %sums[%x] : memref<64xi32>
    memref.store %min, %least[%x] : memref<64xi32>
    gpu.return
  }
}
