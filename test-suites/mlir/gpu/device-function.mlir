// A function in a gpu.module is a .func, which the kernel calls from a loop.
// REQUIRES: llc-ge-22
// RUN: mlir-opt %s --convert-scf-to-cf --convert-gpu-to-nvvm=use-bare-ptr-memref-call-conv \
// RUN:   | sed -n '/gpu.module/,/^  }/p' | mlir-translate --no-implicit-module --mlir-to-llvmir \
// RUN:   | llc -mtriple=nvptx64 -mcpu=sm_75 > %t.ptx
// RUN: FileCheck %s < %t.ptx
// RUN: %if ptxas-sm_75 %{ %ptxas-verify -arch=sm_75 < %t.ptx %}
// RUN: %if gpu-sm_75 %{ %gpu-run %s < %t.ptx %}

// BUFFER: out i32[6]
// LAUNCH: sum_squares<<<1, 6>>>(out)
// EXPECT: out = 0 0 1 5 14 30

gpu.module @kernels {
  // CHECK: .func {{.*}} square(
  // CHECK: mul.lo.s32
  func.func @square(%x: i32) -> i32 {
    %square = arith.muli %x, %x : i32
    return %square : i32
  }

  // CHECK-LABEL: .entry sum_squares(
  // CHECK: call.uni {{.*}}square,
  gpu.func @sum_squares(%out: memref<6xi32>) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %zero = arith.constant 0 : i32
    %x = gpu.thread_id x
    %total = scf.for %i = %c0 to %x step %c1 iter_args(%sum = %zero) -> i32 {
      %n = arith.index_cast %i : index to i32
      %square = func.call @square(%n) : (i32) -> i32
      %next = arith.addi %sum, %square : i32
      scf.yield %next : i32
    }
    memref.store %total, %out[%x] : memref<6xi32>
    gpu.return
  }
}
