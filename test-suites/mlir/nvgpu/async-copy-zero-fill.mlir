// An asynchronous copy with fewer source elements fills the rest with zeros.
// REQUIRES: llc-ge-22
// RUN: mlir-opt %s --convert-nvgpu-to-nvvm --convert-gpu-to-nvvm=use-bare-ptr-memref-call-conv --reconcile-unrealized-casts \
// RUN:   | sed -n '/gpu.module/,/^  }/p' | mlir-translate --no-implicit-module --mlir-to-llvmir \
// RUN:   | llc -mtriple=nvptx64 -mcpu=sm_80 > %t.ptx
// RUN: FileCheck %s < %t.ptx
// RUN: %if ptxas-sm_80 %{ %ptxas-verify -arch=sm_80 < %t.ptx %}
// RUN: %if gpu-sm_80 %{ %gpu-run %s < %t.ptx %}

// BUFFER: data i32[16] = iota 1
// LAUNCH: lower_triangle<<<1, 4>>>(data)
// EXPECT: data = 0 0 0 0  5 0 0 0  9 10 0 0  13 14 15 0

// CHECK-LABEL: .entry lower_triangle(
// CHECK: cp.async.ca.shared.global [{{.*}}], [{{.*}}], 16, %r{{[0-9]+}};
// CHECK: cp.async.wait_group 0;
!tile = memref<4x4xi32, 3>
gpu.module @kernels {
  memref.global "private" @tile : !tile {alignment = 16}
  gpu.func @lower_triangle(%data: memref<4x4xi32>) kernel {
    %c0 = arith.constant 0 : index
    %x = gpu.thread_id x
    %tile = memref.get_global @tile : !tile
    %copy = nvgpu.device_async_copy %data[%x, %c0], %tile[%x, %c0], 4, %x : memref<4x4xi32> to !tile
    %group = nvgpu.device_async_create_group %copy
    nvgpu.device_async_wait %group
    %row = vector.load %tile[%x, %c0] : !tile, vector<4xi32>
    vector.store %row, %data[%x, %c0] : memref<4x4xi32>, vector<4xi32>
    gpu.return
  }
}
