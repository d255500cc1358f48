// The body of a gpu.launch becomes a kernel, and its constant block size becomes .maxntid.
// RUN: mlir-opt %s --gpu-lower-to-nvvm-pipeline="cubin-chip=sm_75 cubin-features=+ptx63 \
// RUN:   cubin-format=isa kernel-bare-ptr-calling-convention" | %mlir-ptx > %t.ptx
// RUN: FileCheck %s < %t.ptx
// RUN: %if ptxas-sm_75 %{ %ptxas-verify -arch=sm_75 < %t.ptx %}
// RUN: %if gpu-sm_75 %{ %gpu-run %s < %t.ptx %}

// BUFFER: data f32[64] = iota
// LAUNCH: scale_kernel<<<2, 32>>>(data, f32 0.5)
// EXPECT: data = iota 0 0.5
// LAUNCH: scale_kernel<<<1, 64>>>(data, f32 0.5)
// EXPECT-ERROR: CUDA_ERROR_INVALID_VALUE

// CHECK-LABEL: .entry scale_kernel(
// CHECK: .maxntid 32, 1, 1
// CHECK: mul.rn.f32
func.func @scale(%data: memref<2x32xf32>, %factor: f32) {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c32 = arith.constant 32 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c2, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c32, %sy = %c1, %sz = %c1) {
    %old = memref.load %data[%bx, %tx] : memref<2x32xf32>
    %new = arith.mulf %old, %factor : f32
    memref.store %new, %data[%bx, %tx] : memref<2x32xf32>
    gpu.terminator
  }
  return
}
