// nvvm.reqntid keeps its three dimensions in order, and a block of another shape is refused.
// RUN: mlir-opt %s --nvvm-attach-target=chip=sm_75 --gpu-module-to-binary=format=isa \
// RUN:   | %mlir-ptx > %t.ptx
// RUN: FileCheck %s < %t.ptx
// RUN: %if ptxas-sm_75 %{ %ptxas-verify -arch=sm_75 < %t.ptx %}
// RUN: %if gpu-sm_75 %{ %gpu-run %s < %t.ptx %}

// LAUNCH: bounded<<<1, (7, 5, 3)>>>()
// LAUNCH: bounded<<<1, (3, 5, 7)>>>()
// EXPECT-ERROR: CUDA_ERROR_INVALID_VALUE

// CHECK-LABEL: .entry bounded(
// CHECK-NEXT: .reqntid 7, 5, 3{{$}}
// CHECK-NEXT: {
gpu.module @kernels {
  llvm.func @bounded() attributes {nvvm.kernel, nvvm.reqntid = array<i32: 7, 5, 3>} {
    llvm.return
  }
}
