// A 64-bit shuffle is two of 32 bits, and a narrow one says which lanes had a source.
// REQUIRES: llc-ge-22
// RUN: mlir-opt %s --convert-gpu-to-nvvm=use-bare-ptr-memref-call-conv \
// RUN:   | sed -n '/gpu.module/,/^  }/p' | mlir-translate --no-implicit-module --mlir-to-llvmir \
// RUN:   | llc -mtriple=nvptx64 -mcpu=sm_75 > %t.ptx
// RUN: FileCheck %s < %t.ptx
// RUN: %if ptxas-sm_75 %{ %ptxas-verify -arch=sm_75 < %t.ptx %}
// RUN: %if gpu-sm_75 %{ %gpu-run %s < %t.ptx %}

// BUFFER: data f64[4] = 0.1 0.2 0.3 0.7
// BUFFER: found u8[4]
// LAUNCH: shift<<<1, 4>>>(data, found)
// EXPECT: data = 0.2 0.3 0.7 0.7
// EXPECT: found = 1 1 1 0

// CHECK-LABEL: .entry shift(
// CHECK-COUNT-2: shfl.sync.down.b32 %r{{[0-9]+}}|%p
// CHECK-NOT: shfl
gpu.module @kernels {
  gpu.func @shift(%data: memref<4xf64>, %found: memref<4xi8>) kernel {
    %x = gpu.thread_id x
    %one = arith.constant 1 : i32
    %width = arith.constant 4 : i32
    %mine = memref.load %data[%x] : memref<4xf64>
    %next, %valid = gpu.shuffle down %mine, %one, %width : f64
    %flag = arith.extui %valid : i1 to i8
    memref.store %next, %data[%x] : memref<4xf64>
    memref.store %flag, %found[%x] : memref<4xi8>
    gpu.return
  }
}
