// mlir-opt starts the chosen ptxas, so a cubin for Blackwell is made only where that ptxas has it.
// REQUIRES: mlir-starts-ptxas
// RUN: %if ptxas-sm_100 \
// RUN:   %{ mlir-opt %s --gpu-module-to-binary=format=bin | FileCheck %s %} \
// RUN: %else \
// RUN:   %{ not mlir-opt %s --gpu-module-to-binary=format=bin 2>&1 | FileCheck %s --check-prefix=OLD %}

// CHECK: bin = "\7FELF
// OLD: Value 'sm_100' is not defined for option 'gpu-name'
gpu.module @kernels [#nvvm.target<chip = "sm_100">] {
  llvm.func @idle() attributes {nvvm.kernel} {
    llvm.return
  }
}
