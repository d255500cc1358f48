// With three warps, gpu.all_reduce lets a lane that holds a partial sum race to store the total.
// XFAIL: *
// RUN: mlir-opt %s --gpu-lower-to-nvvm-pipeline="cubin-chip=sm_75 cubin-features=+ptx63 \
// RUN:   cubin-format=isa kernel-bare-ptr-calling-convention" | %mlir-ptx > %t.ptx
// RUN: %if ptxas-sm_75 %{ %ptxas-verify -arch=sm_75 < %t.ptx %}
// RUN: %cpu-run %s < %t.ptx

// Only the interpreter sees the race every time; on a GPU the right lane may win.
// BUFFER: data i32[96] = iota 1
// LAUNCH: total<<<1, 96>>>(data)
// EXPECT: data = fill 4656

gpu.module @kernels {
  gpu.func @total(%data: memref<96xi32>) kernel {
    %x = gpu.thread_id x
    %mine = memref.load %data[%x] : memref<96xi32>
    %sum = gpu.all_reduce add %mine uniform {} : (i32) -> i32
    memref.store %sum, %data[%x] : memref<96xi32>
    gpu.return
  }
}
