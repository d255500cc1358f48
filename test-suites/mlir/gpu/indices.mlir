// Each dimension of gpu.thread_id, block_id, block_dim and grid_dim is its own special register.
// RUN: mlir-opt %s --gpu-lower-to-nvvm-pipeline="cubin-chip=sm_75 cubin-features=+ptx63 \
// RUN:   cubin-format=isa kernel-bare-ptr-calling-convention" | %mlir-ptx > %t.ptx
// RUN: FileCheck %s < %t.ptx
// RUN: %if ptxas-sm_75 %{ %ptxas-verify -arch=sm_75 < %t.ptx %}
// RUN: %if gpu-sm_75 %{ %gpu-run %s < %t.ptx %}

// Each thread writes the digits of its place; the last one is thread (1, 2, 0) of block (0, 1, 3).
// BUFFER: places i64[48]
// BUFFER: sizes i64[2]
// LAUNCH: locate<<<(1, 2, 4), (2, 3, 1)>>>(places, sizes)
// EXPECT: places[0:8] = 0 1 10 11 20 21 100 101
// EXPECT: places[47] = 3121
// EXPECT: sizes = 2 4

// CHECK-LABEL: .entry locate(
// CHECK-DAG: %tid.x;
// CHECK-DAG: %tid.y;
// CHECK-DAG: %ctaid.y;
// CHECK-DAG: %ctaid.z;
// CHECK-DAG: %ntid.x;
// CHECK-DAG: %nctaid.z;
gpu.module @kernels {
  gpu.func @locate(%places: memref<4x2x3x2xindex>, %sizes: memref<2xindex>) kernel {
    %x = gpu.thread_id x
    %y = gpu.thread_id y
    %row = gpu.block_id y
    %layer = gpu.block_id z
    %digits = affine.apply affine_map<(a, b, c, d) -> (a + 10 * b + 100 * c + 1000 * d)>(%x, %y, %row, %layer)
    memref.store %digits, %places[%layer, %row, %y, %x] : memref<4x2x3x2xindex>
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %width = gpu.block_dim x
    %depth = gpu.grid_dim z
    memref.store %width, %sizes[%c0] : memref<2xindex>
    memref.store %depth, %sizes[%c1] : memref<2xindex>
    gpu.return
  }
}
