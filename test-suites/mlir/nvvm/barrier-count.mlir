// A barrier that reduces with popc counts the threads of the whole block whose value is not zero.
// REQUIRES: llc-ge-22
// RUN: mlir-translate --mlir-to-llvmir %s | llc -mtriple=nvptx64 -mcpu=sm_75 > %t.ptx
// RUN: FileCheck %s < %t.ptx
// RUN: %if ptxas-sm_75 %{ %ptxas-verify -arch=sm_75 < %t.ptx %}
// RUN: %if gpu-sm_75 %{ %gpu-run %s < %t.ptx %}

// BUFFER: data i32[64] = iota -40
// LAUNCH: count<<<1, 64>>>(data)
// EXPECT: data = fill 63

// CHECK-LABEL: .entry count(
// CHECK: bar.red.popc.u32
llvm.func @count(%data: !llvm.ptr) attributes {nvvm.kernel} {
  %x = nvvm.read.ptx.sreg.tid.x : i32
  %slot = llvm.getelementptr %data[%x] : (!llvm.ptr, i32) -> !llvm.ptr, i32
  %mine = llvm.load %slot : !llvm.ptr -> i32
  %count = nvvm.barrier #nvvm.reduction<popc> %mine -> i32
  llvm.store %count, %slot : i32, !llvm.ptr
  llvm.return
}
