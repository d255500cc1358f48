// nvvm.vote.sync gives the lanes with an odd value, and nvvm.match.sync those with an equal one.
// REQUIRES: llc-ge-22
// RUN: mlir-translate --mlir-to-llvmir %s | llc -mtriple=nvptx64 -mcpu=sm_75 > %t.ptx
// RUN: FileCheck %s < %t.ptx
// RUN: %if ptxas-sm_75 %{ %ptxas-verify -arch=sm_75 < %t.ptx %}
// RUN: %if gpu-sm_75 %{ %gpu-run %s < %t.ptx %}

// BUFFER: data u32[4] = 3 8 3 5
// BUFFER: odd u32[1]
// LAUNCH: poll<<<1, 4>>>(data, odd)
// EXPECT: data = 5 2 5 8
// EXPECT: odd = 13

// CHECK-LABEL: .entry poll(
// CHECK: vote.sync.ballot.b32 {{.*}}, 15;
// CHECK: match.any.sync.b32 {{.*}}, 15;
llvm.func @poll(%data: !llvm.ptr, %odd: !llvm.ptr) attributes {nvvm.kernel} {
  %four_lanes = llvm.mlir.constant(15 : i32) : i32
  %x = nvvm.read.ptx.sreg.tid.x : i32
  %slot = llvm.getelementptr %data[%x] : (!llvm.ptr, i32) -> !llvm.ptr, i32
  %mine = llvm.load %slot : !llvm.ptr -> i32
  %is_odd = llvm.trunc %mine : i32 to i1
  %ballot = nvvm.vote.sync ballot %four_lanes, %is_odd -> i32
  %peers = nvvm.match.sync any %four_lanes, %mine : i32 -> i32
  llvm.store %ballot, %odd : i32, !llvm.ptr
  llvm.store %peers, %slot : i32, !llvm.ptr
  llvm.return
}
