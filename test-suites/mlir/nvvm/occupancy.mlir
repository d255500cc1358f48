// nvvm.minctasm and nvvm.maxnreg reach the kernel, and only nvvm.kernel makes a function one.
// REQUIRES: llc-ge-22
// RUN: mlir-translate --mlir-to-llvmir %s | llc -mtriple=nvptx64 -mcpu=sm_75 > %t.ptx
// RUN: FileCheck %s < %t.ptx
// RUN: %if ptxas-sm_75 %{ %ptxas-verify -arch=sm_75 < %t.ptx %}

// CHECK-LABEL: .entry resident(
// CHECK-NEXT: .maxntid 256{{($| )}}
// CHECK-NEXT: .minnctapersm 4{{($| )}}
llvm.func @resident() attributes {nvvm.kernel, nvvm.maxntid = array<i32: 256>, nvvm.minctasm = 4 : i32} {
  llvm.return
}

// CHECK-LABEL: .entry frugal(
// CHECK-NEXT: .maxnreg 32{{($| )}}
llvm.func @frugal() attributes {nvvm.kernel, nvvm.maxnreg = 32 : i32} {
  llvm.return
}

// CHECK: .func helper(
llvm.func @helper() {
  llvm.return
}
