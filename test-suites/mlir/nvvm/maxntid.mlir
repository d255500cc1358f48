// nvvm.maxntid limits the product of a block's dimensions, and not its shape.
// REQUIRES: llc-ge-22
// RUN: mlir-translate --mlir-to-llvmir %s | llc -mtriple=nvptx64 -mcpu=sm_75 > %t.ptx
// RUN: FileCheck %s < %t.ptx
// RUN: %if ptxas-sm_75 %{ %ptxas-verify -arch=sm_75 < %t.ptx %}
// RUN: %if gpu-sm_75 %{ %gpu-run %s < %t.ptx %}

// LAUNCH: bounded<<<1, (16, 8)>>>()
// LAUNCH: bounded<<<1, 128>>>()
// LAUNCH: bounded<<<1, 129>>>()
// EXPECT-ERROR: CUDA_ERROR_INVALID_VALUE

// CHECK-LABEL: .entry bounded(
// CHECK-NEXT: .maxntid 16, 8{{$}}
// CHECK-NEXT: {
llvm.func @bounded() attributes {nvvm.kernel, nvvm.maxntid = array<i32: 16, 8>} {
  llvm.return
}
