// The gpu.subgroup_mma operations are wmma's load, multiplication and store.
// RUN: mlir-opt %s --gpu-lower-to-nvvm-pipeline="cubin-chip=sm_75 cubin-features=+ptx63 \
// RUN:   cubin-format=isa kernel-bare-ptr-calling-convention" | %mlir-ptx > %t.ptx
// RUN: FileCheck %s < %t.ptx
// RUN: %if ptxas-sm_75 %{ %ptxas-verify -arch=sm_75 < %t.ptx %}
// RUN: %if gpu-sm_75 %{ %gpu-run %s < %t.ptx %}

// With a[i][k] = 16i + k and b[k][j] = 16k + j, d[i][j] is 30720i + 19840 + (256i + 120)j.
// BUFFER: a f16[256] = iota
// BUFFER: d f32[256]
// LAUNCH: square<<<1, 32>>>(a, d)
// EXPECT: d[0:16] = iota 19840 120
// EXPECT: d[16:32] = iota 50560 376
// EXPECT: d[240:256] = iota 480640 3960

// CHECK-LABEL: .entry square(
// CHECK: wmma.load.a.sync.aligned.row.m16n16k16{{.*}}.f16
// CHECK: wmma.load.b.sync.aligned.row.m16n16k16{{.*}}.f16
// CHECK: wmma.mma.sync.aligned.row.row.m16n16k16.f32.f32
// CHECK: wmma.store.d.sync.aligned.row.m16n16k16{{.*}}.f32
!a = !gpu.mma_matrix<16x16xf16, "AOp">
!b = !gpu.mma_matrix<16x16xf16, "BOp">
!c = !gpu.mma_matrix<16x16xf32, "COp">
gpu.module @kernels {
  gpu.func @square(%in: memref<16x16xf16>, %out: memref<16x16xf32>) kernel {
    %c0 = arith.constant 0 : index
    %zero = arith.constant 0.0 : f32
    %a = gpu.subgroup_mma_load_matrix %in[%c0, %c0] {leadDimension = 16 : index} : memref<16x16xf16> -> !a
    %b = gpu.subgroup_mma_load_matrix %in[%c0, %c0] {leadDimension = 16 : index} : memref<16x16xf16> -> !b
    %c = gpu.subgroup_mma_constant_matrix %zero : !c
    %d = gpu.subgroup_mma_compute %a, %b, %c : !a, !b -> !c
    gpu.subgroup_mma_store_matrix %d, %out[%c0, %c0] {leadDimension = 16 : index} : !c, memref<16x16xf32>
    gpu.return
  }
}
