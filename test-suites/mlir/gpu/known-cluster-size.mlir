// known_cluster_size fixes the cluster, and a grid that it does not divide is refused.
// RUN: mlir-opt %s --gpu-lower-to-nvvm-pipeline="cubin-chip=sm_90 cubin-features=+ptx78 \
// RUN:   cubin-format=isa kernel-bare-ptr-calling-convention" | %mlir-ptx > %t.ptx
// RUN: FileCheck %s < %t.ptx
// RUN: %if ptxas-sm_90 %{ %ptxas-verify -arch=sm_90 < %t.ptx %}
// RUN: %if gpu-sm_90 %{ %gpu-run %s < %t.ptx %}

// BUFFER: out i64[6]
// LAUNCH: paired<<<6, 1>>>(out)
// EXPECT: out = 0 1 10 11 20 21
// LAUNCH: paired<<<3, 1>>>(out)
// EXPECT-ERROR: CUDA_ERROR_INVALID_CLUSTER_SIZE

// CHECK-LABEL: .entry paired(
// CHECK: .reqnctapercluster 2, 1, 1
// CHECK-DAG: %clusterid.x;
// CHECK-DAG: %cluster_ctaid.x;
gpu.module @kernels {
  gpu.func @paired(%out: memref<6xindex>) kernel attributes {known_cluster_size = array<i32: 2, 1, 1>} {
    %block = gpu.block_id x
    %cluster = gpu.cluster_id x
    %rank = gpu.cluster_block_id x
    %digits = affine.apply affine_map<(cluster, rank) -> (10 * cluster + rank)>(%cluster, %rank)
    memref.store %digits, %out[%block] : memref<6xindex>
    gpu.return
  }
}
