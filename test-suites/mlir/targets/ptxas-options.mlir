// A target's options reach ptxas: with -Werror, bounds that the SM cannot meet stop the pass.
// REQUIRES: mlir-starts-ptxas && ptxas-sm_86
// RUN: mlir-opt %s --nvvm-attach-target=chip=sm_86 --gpu-module-to-binary=format=bin -o /dev/null
// RUN: not mlir-opt %s --nvvm-attach-target="chip=sm_86 ptxas-cmd-options=-Werror" \
// RUN:   --gpu-module-to-binary=format=bin 2>&1 | FileCheck %s

// CHECK: `ptxas` invocation failed
// CHECK: threads per SM for entry crowded is out of range
gpu.module @kernels {
  llvm.func @crowded() attributes {nvvm.kernel, nvvm.maxntid = array<i32: 1024>, nvvm.minctasm = 2 : i32} {
    llvm.return
  }
}
