// nvvm.shfl.sync passes on its segment mask, so each eight lanes read from their own.
// REQUIRES: llc-ge-22
// RUN: mlir-translate --mlir-to-llvmir %s | llc -mtriple=nvptx64 -mcpu=sm_75 > %t.ptx
// RUN: FileCheck %s < %t.ptx
// RUN: %if ptxas-sm_75 %{ %ptxas-verify -arch=sm_75 < %t.ptx %}
// RUN: %if gpu-sm_75 %{ %gpu-run %s < %t.ptx %}

// BUFFER: data f32[32] = iota 0.5
// LAUNCH: spread<<<1, 32>>>(data)
// EXPECT: data[0:8] = fill 2.5
// EXPECT: data[8:16] = fill 10.5
// EXPECT: data[24:32] = fill 26.5

// CHECK-LABEL: .entry spread(
// CHECK: shfl.sync.idx.b32 {{%r[0-9]+}}, {{%r[0-9]+}}, 2, 6175, -1;
llvm.func @spread(%data: !llvm.ptr) attributes {nvvm.kernel} {
  %everyone = llvm.mlir.constant(-1 : i32) : i32
  %third = llvm.mlir.constant(2 : i32) : i32
  %in_eights = llvm.mlir.constant(0x181f : i32) : i32
  %lane = nvvm.read.ptx.sreg.laneid : i32
  %slot = llvm.getelementptr %data[%lane] : (!llvm.ptr, i32) -> !llvm.ptr, f32
  %mine = llvm.load %slot : !llvm.ptr -> f32
  %theirs = nvvm.shfl.sync idx %everyone, %mine, %third, %in_eights : f32 -> f32
  llvm.store %theirs, %slot : f32, !llvm.ptr
  llvm.return
}
