// nvgpu.device_async_copy is cp.async, whose data is there once its group has been waited for.
// RUN: mlir-opt %s --gpu-lower-to-nvvm-pipeline="cubin-chip=sm_80 cubin-features=+ptx70 \
// RUN:   cubin-format=isa kernel-bare-ptr-calling-convention" | %mlir-ptx > %t.ptx
// RUN: FileCheck %s < %t.ptx
// RUN: %if ptxas-sm_80 %{ %ptxas-verify -arch=sm_80 < %t.ptx %}
// RUN: %if gpu-sm_80 %{ %gpu-run %s < %t.ptx %}

// BUFFER: data i32[32] = iota
// LAUNCH: reverse_rows<<<1, 8>>>(data)
// EXPECT: data[0:8] = 28 29 30 31 24 25 26 27
// EXPECT: data[28:32] = 0 1 2 3

// CHECK-LABEL: .entry reverse_rows(
// CHECK: cp.async.cg.shared.global [{{.*}}], [{{.*}}], 16;
// CHECK-NEXT: cp.async.commit_group;
// CHECK-NEXT: cp.async.wait_group 0;
// CHECK-NEXT: bar.sync 0;
!tile = memref<8x4xi32, 3>
gpu.module @kernels {
  memref.global "private" @tile : !tile {alignment = 16}
  gpu.func @reverse_rows(%data: memref<8x4xi32>) kernel {
    %c0 = arith.constant 0 : index
    %x = gpu.thread_id x
    %tile = memref.get_global @tile : !tile
    %copy = nvgpu.device_async_copy %data[%x, %c0], %tile[%x, %c0], 4 {bypassL1} : memref<8x4xi32> to !tile
    %group = nvgpu.device_async_create_group %copy
    nvgpu.device_async_wait %group
    gpu.barrier
    %row = affine.vector_load %tile[7 - symbol(%x), 0] : !tile, vector<4xi32>
    vector.store %row, %data[%x, %c0] : memref<8x4xi32>, vector<4xi32>
    gpu.return
  }
}
