// A module with two targets gives an object for each, in their order.
// RUN: mlir-opt %s --gpu-module-to-binary=format=isa > %t.mlir
// RUN: %mlir-ptx %t.mlir | FileCheck %s
// RUN: %if ptxas-sm_75 %{ %mlir-ptx --object=1 %t.mlir | %ptxas-verify -arch=sm_75 %}
// RUN: %if ptxas-sm_90 && ptxas-isa-8.0 %{ %mlir-ptx --object=2 %t.mlir | %ptxas-verify -arch=sm_90 %}

// CHECK: .version 6.3
// CHECK-NEXT: .target sm_75
// CHECK: .version 8.0
// CHECK-NEXT: .target sm_90
gpu.module @kernels [#nvvm.target<chip = "sm_75">, #nvvm.target<chip = "sm_90", features = "+ptx80">] {
  llvm.func @idle() attributes {nvvm.kernel} {
    llvm.return
  }
}
