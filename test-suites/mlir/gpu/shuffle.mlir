// The four modes of gpu.shuffle are those of shfl.sync, and a lane with no source keeps its value.
// RUN: mlir-opt %s --gpu-lower-to-nvvm-pipeline="cubin-chip=sm_75 cubin-features=+ptx63 \
// RUN:   cubin-format=isa kernel-bare-ptr-calling-convention" | %mlir-ptx > %t.ptx
// RUN: FileCheck %s < %t.ptx
// RUN: %if ptxas-sm_75 %{ %ptxas-verify -arch=sm_75 < %t.ptx %}
// RUN: %if gpu-sm_75 %{ %gpu-run %s < %t.ptx %}

// BUFFER: in i32[32] = iota 100
// BUFFER: out i32[128]
// LAUNCH: exchange<<<1, 32>>>(in, out)
// EXPECT: out[0:8] = 103 102 101 100 107 106 105 104
// EXPECT: out[32:38] = 100 101 102 100 101 102
// EXPECT: out[90:96] = 129 130 131 129 130 131
// EXPECT: out[96:128] = fill 103

// CHECK-LABEL: .entry exchange(
// CHECK: shfl.sync.bfly.b32
// CHECK: shfl.sync.up.b32
// CHECK: shfl.sync.down.b32
// CHECK: shfl.sync.idx.b32
gpu.module @kernels {
  gpu.func @exchange(%in: memref<32xi32>, %out: memref<4x32xi32>) kernel {
    %lane = gpu.lane_id
    %three = arith.constant 3 : i32
    %width = arith.constant 32 : i32
    %mine = memref.load %in[%lane] : memref<32xi32>
    %xor, %has_xor = gpu.shuffle xor %mine, %three, %width : i32
    %up, %has_up = gpu.shuffle up %mine, %three, %width : i32
    %down, %has_down = gpu.shuffle down %mine, %three, %width : i32
    %idx, %has_idx = gpu.shuffle idx %mine, %three, %width : i32
    affine.store %xor, %out[0, symbol(%lane)] : memref<4x32xi32>
    affine.store %up, %out[1, symbol(%lane)] : memref<4x32xi32>
    affine.store %down, %out[2, symbol(%lane)] : memref<4x32xi32>
    affine.store %idx, %out[3, symbol(%lane)] : memref<4x32xi32>
    gpu.return
  }
}
