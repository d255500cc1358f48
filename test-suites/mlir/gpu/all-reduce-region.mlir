// The region of a gpu.all_reduce is its operator: here, the value of greatest magnitude.
// REQUIRES: llc-ge-22
// RUN: mlir-opt %s --convert-gpu-to-nvvm=use-bare-ptr-memref-call-conv \
// RUN:   | sed -n '/gpu.module/,/^  }/p' | mlir-translate --no-implicit-module --mlir-to-llvmir \
// RUN:   | llc -mtriple=nvptx64 -mcpu=sm_75 > %t.ptx
// RUN: FileCheck %s < %t.ptx
// RUN: %if ptxas-sm_75 %{ %ptxas-verify -arch=sm_75 < %t.ptx %}
// RUN: %if gpu-sm_75 %{ %gpu-run %s < %t.ptx %}

// BUFFER: data f32[64] = iota 20 -1
// LAUNCH: extreme<<<1, 64>>>(data)
// EXPECT: data = fill -43

// CHECK-LABEL: .entry extreme(
// CHECK: shfl.sync.bfly.b32
// CHECK: setp.gt.f32
// CHECK: bar.sync 0;
gpu.module @kernels {
  gpu.func @extreme(%data: memref<64xf32>) kernel {
    %x = gpu.thread_id x
    %mine = memref.load %data[%x] : memref<64xf32>
    %winner = gpu.all_reduce %mine uniform {
    ^bb0(%a: f32, %b: f32):
      %a2 = arith.mulf %a, %a : f32
      %b2 = arith.mulf %b, %b : f32
      %wins = arith.cmpf ogt, %a2, %b2 : f32
      %greater = arith.select %wins, %a, %b : f32
      gpu.yield %greater : f32
    } : (f32) -> f32
    memref.store %winner, %data[%x] : memref<64xf32>
    gpu.return
  }
}
