// memref.atomic_rmw is one atomic instruction, and memref.generic_atomic_rmw a compare-and-swap loop.
// RUN: mlir-opt %s --gpu-lower-to-nvvm-pipeline="cubin-chip=sm_75 cubin-features=+ptx63 \
// RUN:   cubin-format=isa kernel-bare-ptr-calling-convention" | %mlir-ptx > %t.ptx
// RUN: FileCheck %s < %t.ptx
// RUN: %if ptxas-sm_75 %{ %ptxas-verify -arch=sm_75 < %t.ptx %}
// RUN: %if gpu-sm_75 %{ %gpu-run %s < %t.ptx %}

// BUFFER: sum i32[1] = 0
// BUFFER: product i32[1] = 1
// LAUNCH: gather<<<2, 4>>>(sum, product)
// EXPECT: sum = 36
// EXPECT: product = 40320

// CHECK-LABEL: .entry gather(
// CHECK: atom.{{.*}}global.add.u32
// CHECK: atom.{{.*}}global.cas.b32
gpu.module @kernels {
  gpu.func @gather(%sum: memref<i32>, %product: memref<i32>) kernel {
    %i = gpu.global_id x
    %one = arith.constant 1 : i32
    %narrow = arith.index_cast %i : index to i32
    %n = arith.addi %narrow, %one : i32
    memref.atomic_rmw addi %n, %sum[] : (i32, memref<i32>) -> i32
    memref.generic_atomic_rmw %product[] : memref<i32> {
    ^bb0(%old: i32):
      %new = arith.muli %old, %n : i32
      memref.atomic_yield %new : i32
    }
    gpu.return
  }
}
