// gpu.dynamic_shared_memory must be an unsized .extern array, and not a static variable of one byte.
// XFAIL: mlir-bug-dynamic-shared
// RUN: mlir-opt %s --gpu-lower-to-nvvm-pipeline="cubin-chip=sm_75 cubin-features=+ptx63 \
// RUN:   cubin-format=isa kernel-bare-ptr-calling-convention" | %mlir-ptx > %t.ptx
// RUN: FileCheck %s < %t.ptx
// RUN: %if ptxas-sm_75 %{ %ptxas-verify -arch=sm_75 < %t.ptx %}
// RUN: %if gpu-sm_75 %{ %gpu-run %s < %t.ptx %}

// BUFFER: data f32[64] = iota
// LAUNCH: reverse<<<1, 64, 384>>>(data)
// EXPECT: data = iota 63 -1

// CHECK: .extern .shared .align {{[0-9]+}} .b8 __dynamic_shmem__0[];
// CHECK-LABEL: .entry reverse(
// CHECK: st.shared.b32 [{{%rd[0-9]+}}+128],
// CHECK: bar.sync 0;
!bytes = memref<?xi8, #gpu.address_space<workgroup>>
!tile = memref<64xf32, #gpu.address_space<workgroup>>
gpu.module @kernels {
  gpu.func @reverse(%data: memref<64xf32>) kernel {
    %x = gpu.thread_id x
    %offset = arith.constant 128 : index
    %bytes = gpu.dynamic_shared_memory : !bytes
    %tile = memref.view %bytes[%offset][] : !bytes to !tile
    %mine = memref.load %data[%x] : memref<64xf32>
    memref.store %mine, %tile[%x] : !tile
    gpu.barrier
    %mirrored = affine.load %tile[63 - symbol(%x)] : !tile
    memref.store %mirrored, %data[%x] : memref<64xf32>
    gpu.return
  }
}
