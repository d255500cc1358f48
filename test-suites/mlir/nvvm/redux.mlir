// The max and umax of nvvm.redux.sync differ on a negative number.
// REQUIRES: llc-ge-22
// RUN: mlir-translate --mlir-to-llvmir %s | llc -mtriple=nvptx64 -mcpu=sm_80 > %t.ptx
// RUN: FileCheck %s < %t.ptx
// RUN: %if ptxas-sm_80 %{ %ptxas-verify -arch=sm_80 < %t.ptx %}
// RUN: %if gpu-sm_80 %{ %gpu-run %s < %t.ptx %}

// BUFFER: data i32[32] = iota -2
// BUFFER: signed i32[1]
// BUFFER: unsigned i32[1]
// LAUNCH: greatest<<<1, 32>>>(data, signed, unsigned)
// EXPECT: signed = 29
// EXPECT: unsigned = -1

// CHECK-LABEL: .entry greatest(
// CHECK: redux.sync.max.s32
// CHECK: redux.sync.max.u32
llvm.func @greatest(%data: !llvm.ptr, %signed: !llvm.ptr, %unsigned: !llvm.ptr) attributes {nvvm.kernel} {
  %everyone = llvm.mlir.constant(-1 : i32) : i32
  %x = nvvm.read.ptx.sreg.tid.x : i32
  %slot = llvm.getelementptr %data[%x] : (!llvm.ptr, i32) -> !llvm.ptr, i32
  %mine = llvm.load %slot : !llvm.ptr -> i32
  %max = nvvm.redux.sync max %mine, %everyone : i32 -> i32
  %umax = nvvm.redux.sync umax %mine, %everyone : i32 -> i32
  llvm.store %max, %signed : i32, !llvm.ptr
  llvm.store %umax, %unsigned : i32, !llvm.ptr
  llvm.return
}
