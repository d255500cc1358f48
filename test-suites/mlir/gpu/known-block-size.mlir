// known_block_size is a .maxntid, and a larger block is refused.
// RUN: mlir-opt %s --gpu-lower-to-nvvm-pipeline="cubin-chip=sm_75 cubin-features=+ptx63 \
// RUN:   cubin-format=isa kernel-bare-ptr-calling-convention" | %mlir-ptx > %t.ptx
// RUN: FileCheck %s < %t.ptx
// RUN: %if ptxas-sm_75 %{ %ptxas-verify -arch=sm_75 < %t.ptx %}
// RUN: %if gpu-sm_75 %{ %gpu-run %s < %t.ptx %}

// BUFFER: out i64[64]
// LAUNCH: bounded<<<1, (8, 4, 2)>>>(out)
// EXPECT: out = iota
// LAUNCH: bounded<<<1, (8, 4, 3)>>>(out)
// EXPECT-ERROR: CUDA_ERROR_INVALID_VALUE

// CHECK-LABEL: .entry bounded(
// CHECK: .maxntid 8, 4, 2{{$}}
// CHECK-NEXT: {
gpu.module @kernels {
  gpu.func @bounded(%out: memref<2x4x8xindex>) kernel attributes {known_block_size = array<i32: 8, 4, 2>} {
    %x = gpu.thread_id x
    %y = gpu.thread_id y
    %z = gpu.thread_id z
    %linear = affine.apply affine_map<(x, y, z) -> (x + 8 * y + 32 * z)>(%x, %y, %z)
    memref.store %linear, %out[%z, %y, %x] : memref<2x4x8xindex>
    gpu.return
  }
}
