// For each SM that both have, MLIR chooses an ISA that ptxas takes, and keeps the cubin.
// FOR-EACH: sm if mlir-%{sm}
// REQUIRES: mlir-starts-ptxas
// RUN: mlir-opt %s --gpu-module-to-binary=format=isa | %mlir-ptx | FileCheck %s
// RUN: mlir-opt %s --gpu-module-to-binary=format=bin | FileCheck %s --check-prefix=CUBIN

// CHECK: .target %{sm}{{$}}
// CHECK: .entry idle(
// CUBIN: #gpu.object<#nvvm.target{{.*}} bin = "\7FELF
gpu.module @kernels [#nvvm.target<chip = "%{sm}">] {
  llvm.func @idle() attributes {nvvm.kernel} {
    llvm.return
  }
}
