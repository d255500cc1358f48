// Without bare pointers a memref is five parameters: two pointers, an offset, a size and a stride.
// RUN: mlir-opt %s --gpu-lower-to-nvvm-pipeline="cubin-chip=sm_75 cubin-features=+ptx63 \
// RUN:   cubin-format=isa" | %mlir-ptx > %t.ptx
// RUN: FileCheck %s < %t.ptx
// RUN: %if ptxas-sm_75 %{ %ptxas-verify -arch=sm_75 < %t.ptx %}
// RUN: %if gpu-sm_75 %{ %gpu-run %s < %t.ptx %}

// BUFFER: data i32[10] = fill 0
// LAUNCH: mark<<<2, 4>>>(data, data, i64 1, i64 3, i64 4)
// EXPECT: data = 0 7 0 0 0 7 0 0 0 7

// CHECK-LABEL: .entry mark(
// CHECK-COUNT-2: .param .u64 .ptr
// CHECK-NEXT: .param .u64 mark_param_2,
// CHECK-NEXT: .param .u64 mark_param_3,
// CHECK-NEXT: .param .u64 mark_param_4
// CHECK-NEXT: )
!strided = memref<?xi32, strided<[?], offset: ?>>
gpu.module @kernels {
  gpu.func @mark(%data: !strided) kernel {
    %c0 = arith.constant 0 : index
    %seven = arith.constant 7 : i32
    %i = gpu.global_id x
    %size = memref.dim %data, %c0 : !strided
    %inside = arith.cmpi ult, %i, %size : index
    scf.if %inside {
      memref.store %seven, %data[%i] : !strided
    }
    gpu.return
  }
}
