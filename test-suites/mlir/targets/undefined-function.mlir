// A cubin is a whole program, so a function that nothing defines is ptxas's error, and then MLIR's.
// REQUIRES: mlir-starts-ptxas && ptxas-sm_75
// RUN: not mlir-opt %s --gpu-module-to-binary=format=bin 2>&1 | FileCheck %s

// CHECK: Unresolved extern function 'elsewhere'
// CHECK: An error happened while serializing the module
gpu.module @kernels [#nvvm.target<chip = "sm_75">] {
  llvm.func @elsewhere()
  llvm.func @caller() attributes {nvvm.kernel} {
    llvm.call @elsewhere() : () -> ()
    llvm.return
  }
}
