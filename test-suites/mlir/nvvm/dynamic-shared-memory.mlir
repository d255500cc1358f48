// An external array of no length is dynamic shared memory, which the launch gives its size.
// REQUIRES: llc-ge-22
// RUN: mlir-translate --mlir-to-llvmir %s | llc -mtriple=nvptx64 -mcpu=sm_75 > %t.ptx
// RUN: FileCheck %s < %t.ptx
// RUN: %if ptxas-sm_75 %{ %ptxas-verify -arch=sm_75 < %t.ptx %}
// RUN: %if gpu-sm_75 %{ %gpu-run %s < %t.ptx %}

// BUFFER: data f32[64] = iota
// LAUNCH: swap_halves<<<1, 64, 256>>>(data)
// EXPECT: data[0:32] = iota 32
// EXPECT: data[32:64] = iota 0

// CHECK: .extern .shared .align 4 .b8 tile[];
// CHECK-LABEL: .entry swap_halves(
// CHECK: st.shared
// CHECK-NEXT: bar.sync 0;
// CHECK: ld.shared
llvm.mlir.global external @tile() {addr_space = 3 : i32, alignment = 4 : i64} : !llvm.array<0 x f32>
llvm.func @swap_halves(%data: !llvm.ptr) attributes {nvvm.kernel} {
  %half = llvm.mlir.constant(32 : i32) : i32
  %x = nvvm.read.ptx.sreg.tid.x : i32
  %tile = llvm.mlir.addressof @tile : !llvm.ptr<3>
  %slot = llvm.getelementptr %data[%x] : (!llvm.ptr, i32) -> !llvm.ptr, f32
  %mine = llvm.load %slot : !llvm.ptr -> f32
  %to = llvm.getelementptr %tile[%x] : (!llvm.ptr<3>, i32) -> !llvm.ptr<3>, f32
  llvm.store %mine, %to : f32, !llvm.ptr<3>
  nvvm.barrier
  %partner = llvm.xor %x, %half : i32
  %from = llvm.getelementptr %tile[%partner] : (!llvm.ptr<3>, i32) -> !llvm.ptr<3>, f32
  %theirs = llvm.load %from : !llvm.ptr<3> -> f32
  llvm.store %theirs, %slot : f32, !llvm.ptr
  llvm.return
}
