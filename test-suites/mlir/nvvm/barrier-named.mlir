// One warp arrives at a named barrier and goes on; the other waits there for what it stored.
// RUN: mlir-opt %s --convert-nvvm-to-llvm --nvvm-attach-target=chip=sm_75 --gpu-module-to-binary=format=isa \
// RUN:   | %mlir-ptx > %t.ptx
// RUN: FileCheck %s < %t.ptx
// RUN: %if ptxas-sm_75 %{ %ptxas-verify -arch=sm_75 < %t.ptx %}
// RUN: %if gpu-sm_75 %{ %gpu-run %s < %t.ptx %}

// BUFFER: data i32[32] = iota 10
// BUFFER: out i32[32]
// LAUNCH: hand_over<<<1, (32, 2)>>>(data, out)
// EXPECT: out = iota 10

// CHECK-LABEL: .entry hand_over(
// CHECK-DAG: bar.arrive 1, 64;
// CHECK-DAG: bar.sync 1, 64;
gpu.module @kernels {
  llvm.mlir.global internal @tray() {addr_space = 3 : i32} : !llvm.array<32 x i32>
  llvm.func @hand_over(%data: !llvm.ptr, %out: !llvm.ptr) attributes {nvvm.kernel} {
    %name = llvm.mlir.constant(1 : i32) : i32
    %threads = llvm.mlir.constant(64 : i32) : i32
    %lane = nvvm.read.ptx.sreg.tid.x : i32
    %warp = nvvm.read.ptx.sreg.tid.y : i32
    %tray = llvm.mlir.addressof @tray : !llvm.ptr<3>
    %slot = llvm.getelementptr %tray[%lane] : (!llvm.ptr<3>, i32) -> !llvm.ptr<3>, i32
    %is_second = llvm.trunc %warp : i32 to i1
    llvm.cond_br %is_second, ^produce, ^consume
  ^produce:
    %from = llvm.getelementptr %data[%lane] : (!llvm.ptr, i32) -> !llvm.ptr, i32
    %given = llvm.load %from : !llvm.ptr -> i32
    llvm.store %given, %slot : i32, !llvm.ptr<3>
    nvvm.barrier.arrive id = %name number_of_threads = %threads
    llvm.return
  ^consume:
    nvvm.barrier id = %name number_of_threads = %threads
    %taken = llvm.load %slot : !llvm.ptr<3> -> i32
    %to = llvm.getelementptr %out[%lane] : (!llvm.ptr, i32) -> !llvm.ptr, i32
    llvm.store %taken, %to : i32, !llvm.ptr
    llvm.return
  }
}
