// nvgpu.warpgroup.mma is one wgmma for each 16 of k, on tiles with a 128-byte swizzle.
// RUN: mlir-opt %s --gpu-lower-to-nvvm-pipeline="cubin-chip=sm_90a cubin-features=+ptx80 \
// RUN:   cubin-format=isa kernel-bare-ptr-calling-convention" | %mlir-ptx > %t.ptx
// RUN: FileCheck %s < %t.ptx
// RUN: %if ptxas-sm_90a && ptxas-isa-8.0 %{ %ptxas-verify -arch=sm_90a < %t.ptx %}
// RUN: %if gpu-sm_90a && ptxas-isa-8.0 %{ %gpu-run %s < %t.ptx %}

// With a[i][k] = 2i + k and b[k][j] = k - j, d[i][j] is 4032i + 85344 - (128i + 2016)j.
// BUFFER: d f32[4096]
// LAUNCH: multiply<<<1, 128>>>(d)
// EXPECT: d[0:64] = iota 85344 -2016
// EXPECT: d[576:640] = iota 121632 -3168
// EXPECT: d[4032:4096] = iota 339360 -10080

// CHECK-LABEL: .entry multiply(
// CHECK: wgmma.fence.sync.aligned;
// CHECK-COUNT-4: wgmma.mma_async.sync.aligned.m64n64k16.f32.f16.f16
// CHECK-NOT: wgmma.mma_async
// CHECK: wgmma.commit_group.sync.aligned;
// CHECK: wgmma.wait_group.sync.aligned 0;
!tile = memref<64x64xf16, 3>
!map = !nvgpu.tensormap.descriptor<tensor = !tile, swizzle = swizzle_128b, l2promo = none, oob = zero, interleave = none>
!operand = !nvgpu.warpgroup.descriptor<tensor = !tile>
!sums = !nvgpu.warpgroup.accumulator<fragmented = vector<64x64xf32>>
gpu.module @kernels {
  memref.global "private" @a : !tile {alignment = 1024}
  memref.global "private" @b : !tile {alignment = 1024}
  gpu.func @multiply(%out: memref<64x64xf32>) kernel {
    %x = gpu.thread_id x
    %a = memref.get_global @a : !tile
    %b = memref.get_global @b : !tile
    %c2 = arith.constant 2 : index
    %c64 = arith.constant 64 : index
    %first = arith.divui %x, %c64 : index
    %column = arith.remui %x, %c64 : index
    scf.for %row = %first to %c64 step %c2 {
      // The swizzle moves each 16 bytes of a row by the row's number.
      %twist = affine.apply affine_map<(row) -> (row mod 8 * 8)>(%row)
      %place = arith.xori %column, %twist : index
      %a_index = affine.apply affine_map<(i, k) -> (2 * i + k)>(%row, %column)
      %b_index = arith.subi %row, %column : index
      %a_whole = arith.index_cast %a_index : index to i32
      %b_whole = arith.index_cast %b_index : index to i32
      %a_value = arith.sitofp %a_whole : i32 to f16
      %b_value = arith.sitofp %b_whole : i32 to f16
      memref.store %a_value, %a[%row, %place] : !tile
      memref.store %b_value, %b[%row, %place] : !tile
    }
    nvvm.fence.proxy {kind = #nvvm.proxy_kind<async>}
    gpu.barrier
    // Only the map's type is read, for its swizzle.
    %null = llvm.mlir.zero : !llvm.ptr
    %map = builtin.unrealized_conversion_cast %null : !llvm.ptr to !map
    %left = nvgpu.warpgroup.generate.descriptor %a, %map : !tile, !map -> !operand
    %right = nvgpu.warpgroup.generate.descriptor %b, %map : !tile, !map -> !operand
    %zeros = nvgpu.warpgroup.mma.init.accumulator -> !sums
    %d = nvgpu.warpgroup.mma %left, %right, %zeros {transposeB, waitGroup = 0 : i64} : !operand, !operand, !sums -> !sums
    nvgpu.warpgroup.mma.store %d, %out : !sums to memref<64x64xf32>
    gpu.return
  }
}
