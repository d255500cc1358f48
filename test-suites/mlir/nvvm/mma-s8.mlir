// nvvm.mma.sync multiplies signed bytes, with four to a lane and a row to four lanes.
// REQUIRES: llc-ge-22
// RUN: mlir-translate --mlir-to-llvmir %s | llc -mtriple=nvptx64 -mcpu=sm_75 -mattr=+ptx65 > %t.ptx
// RUN: FileCheck %s < %t.ptx
// RUN: %if ptxas-sm_75 && ptxas-isa-6.5 %{ %ptxas-verify -arch=sm_75 < %t.ptx %}
// RUN: %if gpu-sm_75 && ptxas-isa-6.5 %{ %gpu-run %s < %t.ptx %}

// With a[i][k] = 16i + k - 64 and b[k][j] = 16j + k, d[i][j] is 1920i - 6440 + (4096i - 14464)j.
// BUFFER: a i8[128] = iota -64
// BUFFER: b i8[128] = iota
// BUFFER: d i32[64]
// LAUNCH: multiply<<<1, 32>>>(a, b, d)
// EXPECT: d[0:8] = iota -6440 -14464
// EXPECT: d[56:64] = iota 7000 14208

// CHECK-LABEL: .entry multiply(
// CHECK: mma.sync.aligned.m8n8k16.row.col.s32.s8.s8.s32
llvm.func @multiply(%a: !llvm.ptr, %b: !llvm.ptr, %d: !llvm.ptr) attributes {nvvm.kernel} {
  %zero = llvm.mlir.constant(0 : i32) : i32
  %lane = nvvm.read.ptx.sreg.tid.x : i32
  %a_slot = llvm.getelementptr %a[%lane] : (!llvm.ptr, i32) -> !llvm.ptr, i32
  %b_slot = llvm.getelementptr %b[%lane] : (!llvm.ptr, i32) -> !llvm.ptr, i32
  %d_slot = llvm.getelementptr %d[%lane] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.struct<(i32, i32)>
  %left = llvm.load %a_slot : !llvm.ptr -> i32
  %right = llvm.load %b_slot : !llvm.ptr -> i32
  %sums = nvvm.mma.sync A[%left] B[%right] C[%zero, %zero] {
    shape = #nvvm.shape<m = 8, n = 8, k = 16>,
    layoutA = #nvvm.mma_layout<row>, multiplicandAPtxType = #nvvm.mma_type<s8>,
    layoutB = #nvvm.mma_layout<col>, multiplicandBPtxType = #nvvm.mma_type<s8>,
    intOverflowBehavior = #nvvm.mma_int_overflow<wrapped>
  } : (i32, i32, i32) -> !llvm.struct<(i32, i32)>
  llvm.store %sums, %d_slot : !llvm.struct<(i32, i32)>, !llvm.ptr
  llvm.return
}
