// nvvm.cluster_max_blocks is .maxclusterrank, and a larger cluster is refused.
// REQUIRES: llc-ge-22
// RUN: mlir-translate --mlir-to-llvmir %s | llc -mtriple=nvptx64 -mcpu=sm_90 > %t.ptx
// RUN: FileCheck %s < %t.ptx
// RUN: %if ptxas-sm_90 %{ %ptxas-verify -arch=sm_90 < %t.ptx %}
// RUN: %if gpu-sm_90 %{ %gpu-run %s < %t.ptx %}

// LAUNCH: bounded<<<4, 1, cluster=2>>>()
// LAUNCH: bounded<<<4, 1, cluster=4>>>()
// EXPECT-ERROR: CUDA_ERROR_INVALID_CLUSTER_SIZE

// CHECK-LABEL: .entry bounded(
// CHECK-NEXT: .maxclusterrank 2{{$}}
// CHECK-NEXT: {
llvm.func @bounded() attributes {nvvm.kernel, nvvm.cluster_max_blocks = 2 : i32} {
  llvm.return
}
