// nvgpu.ldmatrix loads the fragments that nvgpu.mma.sync multiplies.
// RUN: mlir-opt %s --gpu-lower-to-nvvm-pipeline="cubin-chip=sm_80 cubin-features=+ptx70 \
// RUN:   cubin-format=isa kernel-bare-ptr-calling-convention" | %mlir-ptx > %t.ptx
// RUN: FileCheck %s < %t.ptx
// RUN: %if ptxas-sm_80 %{ %ptxas-verify -arch=sm_80 < %t.ptx %}
// RUN: %if gpu-sm_80 %{ %gpu-run %s < %t.ptx %}

// With a[i][k] = 16i + k, and b its first eight rows, d[i][j] is 1920i + 1240 + (4096i + 1920)j.
// BUFFER: a f16[256] = iota
// BUFFER: d f32[128]
// LAUNCH: multiply<<<1, 32>>>(a, d)
// EXPECT: d[0:8] = iota 1240 1920
// EXPECT: d[8:16] = iota 3160 6016
// EXPECT: d[64:72] = iota 16600 34688
// EXPECT: d[120:128] = iota 30040 63360

// CHECK-LABEL: .entry multiply(
// CHECK: ldmatrix.sync.aligned.m8n8.x4.shared.b16
// CHECK: ldmatrix.sync.aligned.m8n8.x2.shared.b16
// CHECK: mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32
!tile = memref<16x16xf16, 3>
gpu.module @kernels {
  memref.global "private" @tile : !tile {alignment = 16}
  gpu.func @multiply(%in: memref<16x16xf16>, %out: memref<16x8xf32>) kernel {
    %lane = gpu.thread_id x
    %tile = memref.get_global @tile : !tile
    %row = affine.apply affine_map<(lane) -> (lane mod 16)>(%lane)
    %column = affine.apply affine_map<(lane) -> (lane floordiv 16 * 8)>(%lane)
    %eight = vector.load %in[%row, %column] : memref<16x16xf16>, vector<8xf16>
    vector.store %eight, %tile[%row, %column] : !tile, vector<8xf16>
    gpu.barrier
    %a = nvgpu.ldmatrix %tile[%row, %column] {numTiles = 4 : i32, transpose = false} : !tile -> vector<4x2xf16>
    %b_row = affine.apply affine_map<(lane) -> (lane mod 8)>(%lane)
    %b_column = affine.apply affine_map<(lane) -> (lane floordiv 8 mod 2 * 8)>(%lane)
    %b = nvgpu.ldmatrix %tile[%b_row, %b_column] {numTiles = 2 : i32, transpose = false} : !tile -> vector<2x2xf16>
    %c = arith.constant dense<0.0> : vector<2x2xf32>
    %d = nvgpu.mma.sync(%a, %b, %c) {mmaShape = [16, 8, 16]}
        : (vector<4x2xf16>, vector<2x2xf16>, vector<2x2xf32>) -> vector<2x2xf32>
    %upper = vector.extract %d[0] : vector<2xf32> from vector<2x2xf32>
    %lower = vector.extract %d[1] : vector<2xf32> from vector<2x2xf32>
    affine.vector_store %upper, %out[symbol(%lane) floordiv 4, symbol(%lane) mod 4 * 2] : memref<16x8xf32>, vector<2xf32>
    affine.vector_store %lower, %out[symbol(%lane) floordiv 4 + 8, symbol(%lane) mod 4 * 2] : memref<16x8xf32>, vector<2xf32>
    gpu.return
  }
}
