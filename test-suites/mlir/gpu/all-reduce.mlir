// gpu.all_reduce shuffles within warps and meets in shared memory, also when the last warp is short.
// RUN: mlir-opt %s --gpu-lower-to-nvvm-pipeline="cubin-chip=sm_75 cubin-features=+ptx63 \
// RUN:   cubin-format=isa kernel-bare-ptr-calling-convention" | %mlir-ptx > %t.ptx
// RUN: FileCheck %s < %t.ptx
// RUN: %if ptxas-sm_75 %{ %ptxas-verify -arch=sm_75 < %t.ptx %}
// RUN: %if gpu-sm_75 %{ %gpu-run %s < %t.ptx %}

// BUFFER: data i32[104] = iota 1
// LAUNCH: total<<<1, 104>>>(data)
// EXPECT: data = fill 5460

// CHECK: .shared .align 4 .b8 {{.*}}[128];
// CHECK-DAG: shfl.sync.bfly.b32
// CHECK-DAG: st.shared
// CHECK-DAG: bar.sync 0;
gpu.module @kernels {
  gpu.func @total(%data: memref<104xi32>) kernel {
    %x = gpu.thread_id x
    %mine = memref.load %data[%x] : memref<104xi32>
    %sum = gpu.all_reduce add %mine uniform {} : (i32) -> i32
    memref.store %sum, %data[%x] : memref<104xi32>
    gpu.return
  }
}
