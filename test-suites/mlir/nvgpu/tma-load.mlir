// nvgpu.tma.async.load fetches a box by its column and row, and an mbarrier counts its bytes in.
// RUN: mlir-opt %s --gpu-lower-to-nvvm-pipeline="cubin-chip=sm_90 cubin-features=+ptx80 \
// RUN:   cubin-format=isa kernel-bare-ptr-calling-convention" | %mlir-ptx > %t.ptx
// RUN: FileCheck %s < %t.ptx
// RUN: %if ptxas-sm_90 && ptxas-isa-8.0 %{ %ptxas-verify -arch=sm_90 < %t.ptx %}
// RUN: %if gpu-sm_90 && ptxas-isa-8.0 %{ %gpu-run %s < %t.ptx %}

// BUFFER: matrix i32[32] = iota
// TENSORMAP: map = matrix dims(8, 4) box(4, 2)
// BUFFER: out i32[8]
// LAUNCH: fetch<<<1, (4, 2)>>>(&map, i64 4, i64 1, out)
// EXPECT: out = 12 13 14 15 20 21 22 23

// CHECK-LABEL: .entry fetch(
// CHECK: mbarrier.arrive.expect_tx
// CHECK: cp.async.bulk.tensor.2d.shared::cluster.global{{.*}}.mbarrier::complete_tx::bytes
// CHECK: mbarrier.try_wait.parity
!barriers = !nvgpu.mbarrier.group<memorySpace = #gpu.address_space<workgroup>>
!tile = memref<2x4xi32, 3>
!map = !nvgpu.tensormap.descriptor<tensor = !tile, swizzle = none, l2promo = none, oob = zero, interleave = none>
gpu.module @kernels {
  memref.global "private" @tile : !tile {alignment = 128}
  gpu.func @fetch(%address: !llvm.ptr, %column: index, %row: index, %out: memref<2x4xi32>) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %bytes = arith.constant 32 : index
    %ticks = arith.constant 1000000 : index
    %even = arith.constant false
    %x = gpu.thread_id x
    %y = gpu.thread_id y
    %map = builtin.unrealized_conversion_cast %address : !llvm.ptr to !map
    %tile = memref.get_global @tile : !tile
    %barriers = nvgpu.mbarrier.create -> !barriers
    %distance = arith.addi %x, %y : index
    %is_first = arith.cmpi eq, %distance, %c0 : index
    scf.if %is_first {
      nvgpu.mbarrier.init %barriers[%c0], %c1 : !barriers
      nvvm.fence.proxy {kind = #nvvm.proxy_kind<async>}
      nvgpu.mbarrier.arrive.expect_tx %barriers[%c0], %bytes : !barriers
      nvgpu.tma.async.load %map[%column, %row], %barriers[%c0] to %tile : !map, !barriers -> !tile
    }
    gpu.barrier
    nvgpu.mbarrier.try_wait.parity %barriers[%c0], %even, %ticks : !barriers
    %element = memref.load %tile[%y, %x] : !tile
    memref.store %element, %out[%y, %x] : memref<2x4xi32>
    gpu.return
  }
}
