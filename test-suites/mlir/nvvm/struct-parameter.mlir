// A parameter that is nvvm.grid_constant is indexed where it lies, with no copy to local memory.
// REQUIRES: llc-ge-22
// RUN: mlir-translate --mlir-to-llvmir %s | llc -mtriple=nvptx64 -mcpu=sm_75 -mattr=+ptx77 > %t.ptx
// RUN: FileCheck %s < %t.ptx
// RUN: %if ptxas-sm_75 && ptxas-isa-7.7 %{ %ptxas-verify -arch=sm_75 < %t.ptx %}
// RUN: %if gpu-sm_75 && ptxas-isa-7.7 %{ %gpu-run %s < %t.ptx %}

// BUFFER: out i32[4]
// LAUNCH: unpack<<<1, 4>>>(i32[4] 5 -6 7 -8, out)
// EXPECT: out = 5 -6 7 -8

// CHECK-LABEL: .entry unpack(
// CHECK-NEXT: .param .align 4 .b8 unpack_param_0[16],
// CHECK-NOT: .local
// CHECK: st.global
llvm.func @unpack(%table: !llvm.ptr {llvm.byval = !llvm.array<4 x i32>, nvvm.grid_constant}, %out: !llvm.ptr)
    attributes {nvvm.kernel} {
  %x = nvvm.read.ptx.sreg.tid.x : i32
  %from = llvm.getelementptr %table[%x] : (!llvm.ptr, i32) -> !llvm.ptr, i32
  %to = llvm.getelementptr %out[%x] : (!llvm.ptr, i32) -> !llvm.ptr, i32
  %value = llvm.load %from : !llvm.ptr -> i32
  llvm.store %value, %to : i32, !llvm.ptr
  llvm.return
}
