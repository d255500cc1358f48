// An mbarrier's phase ends when every thread has arrived, and their stores can then be read.
// RUN: mlir-opt %s --gpu-lower-to-nvvm-pipeline="cubin-chip=sm_90 cubin-features=+ptx80 \
// RUN:   cubin-format=isa kernel-bare-ptr-calling-convention" | %mlir-ptx > %t.ptx
// RUN: FileCheck %s < %t.ptx
// RUN: %if ptxas-sm_90 && ptxas-isa-8.0 %{ %ptxas-verify -arch=sm_90 < %t.ptx %}
// RUN: %if gpu-sm_90 && ptxas-isa-8.0 %{ %gpu-run %s < %t.ptx %}

// BUFFER: data i32[64] = iota
// LAUNCH: reverse<<<1, 64>>>(data)
// EXPECT: data = iota 63 -1

// CHECK-LABEL: .entry reverse(
// CHECK: mbarrier.init.shared.b64
// CHECK: st.shared
// CHECK: mbarrier.arrive.shared.b64
// CHECK: mbarrier.try_wait.parity.shared.b64
// CHECK: ld.shared
!barriers = !nvgpu.mbarrier.group<memorySpace = #gpu.address_space<workgroup>>
!tile = memref<64xi32, #gpu.address_space<workgroup>>
gpu.module @kernels {
  gpu.func @reverse(%data: memref<64xi32>) workgroup(%tile: !tile) kernel {
    %c0 = arith.constant 0 : index
    %threads = arith.constant 64 : index
    %ticks = arith.constant 1000000 : index
    %even = arith.constant false
    %x = gpu.thread_id x
    %is_first = arith.cmpi eq, %x, %c0 : index
    %barriers = nvgpu.mbarrier.create -> !barriers
    nvgpu.mbarrier.init %barriers[%c0], %threads, predicate = %is_first : !barriers
    gpu.barrier
    %mine = memref.load %data[%x] : memref<64xi32>
    memref.store %mine, %tile[%x] : !tile
    %token = nvgpu.mbarrier.arrive %barriers[%c0] : !barriers -> !nvgpu.mbarrier.token
    nvgpu.mbarrier.try_wait.parity %barriers[%c0], %even, %ticks : !barriers
    %mirrored = affine.load %tile[63 - symbol(%x)] : !tile
    memref.store %mirrored, %data[%x] : memref<64xi32>
    gpu.return
  }
}
