// A workgroup attribution is static shared memory, and gpu.barrier orders its use.
// RUN: mlir-opt %s --gpu-lower-to-nvvm-pipeline="cubin-chip=sm_75 cubin-features=+ptx63 \
// RUN:   cubin-format=isa kernel-bare-ptr-calling-convention" | %mlir-ptx > %t.ptx
// RUN: FileCheck %s < %t.ptx
// RUN: %if ptxas-sm_75 %{ %ptxas-verify -arch=sm_75 < %t.ptx %}
// RUN: %if gpu-sm_75 %{ %gpu-run %s < %t.ptx %}

// BUFFER: data i32[64] = iota
// LAUNCH: transpose<<<1, (8, 8)>>>(data)
// EXPECT: data[0:8] = iota 0 8
// EXPECT: data[56:64] = iota 7 8

// CHECK: .shared .align 4 .b8 {{.*}}[256];
// CHECK: st.shared
// CHECK-NEXT: bar.sync 0;
// CHECK: ld.shared
!tile = memref<8x8xi32, #gpu.address_space<workgroup>>
gpu.module @kernels {
  gpu.func @transpose(%data: memref<8x8xi32>) workgroup(%tile: !tile) kernel {
    %x = gpu.thread_id x
    %y = gpu.thread_id y
    %mine = memref.load %data[%y, %x] : memref<8x8xi32>
    memref.store %mine, %tile[%y, %x] : !tile
    gpu.barrier
    %mirrored = memref.load %tile[%x, %y] : !tile
    memref.store %mirrored, %data[%y, %x] : memref<8x8xi32>
    gpu.return
  }
}
