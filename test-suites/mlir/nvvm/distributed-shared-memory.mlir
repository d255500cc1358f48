// The blocks of a cluster read each other's shared memory through nvvm.mapa, between two barriers.
// RUN: mlir-opt %s --nvvm-attach-target=chip=sm_90 --gpu-module-to-binary=format=isa \
// RUN:   | %mlir-ptx > %t.ptx
// RUN: FileCheck %s < %t.ptx
// RUN: %if ptxas-sm_90 %{ %ptxas-verify -arch=sm_90 < %t.ptx %}
// RUN: %if gpu-sm_90 %{ %gpu-run %s < %t.ptx %}

// BUFFER: data i32[4] = 10 20 30 40
// LAUNCH: swap<<<4, 1>>>(data)
// EXPECT: data = 20 10 40 30

// CHECK-LABEL: .entry swap(
// CHECK: .reqnctapercluster 2, 1, 1
// CHECK: barrier.cluster.arrive;
// CHECK-NEXT: barrier.cluster.wait;
// CHECK: mapa.shared::cluster
// CHECK: ld.shared::cluster.b32
gpu.module @kernels {
  llvm.mlir.global internal @cell() {addr_space = 3 : i32} : i32
  llvm.func @swap(%data: !llvm.ptr) attributes {nvvm.kernel, nvvm.cluster_dim = array<i32: 2, 1, 1>} {
    %one = llvm.mlir.constant(1 : i32) : i32
    %block = nvvm.read.ptx.sreg.ctaid.x : i32
    %rank = nvvm.read.ptx.sreg.cluster.ctarank : i32
    %cell = llvm.mlir.addressof @cell : !llvm.ptr<3>
    %slot = llvm.getelementptr %data[%block] : (!llvm.ptr, i32) -> !llvm.ptr, i32
    %mine = llvm.load %slot : !llvm.ptr -> i32
    llvm.store %mine, %cell : i32, !llvm.ptr<3>
    nvvm.cluster.arrive
    nvvm.cluster.wait
    %partner = llvm.xor %rank, %one : i32
    %remote = nvvm.mapa %cell, %partner : !llvm.ptr<3> -> !llvm.ptr<7>
    %theirs = llvm.load %remote : !llvm.ptr<7> -> i32
    llvm.store %theirs, %slot : i32, !llvm.ptr
    // A block must not end while its memory may still be read.
    nvvm.cluster.arrive
    nvvm.cluster.wait
    llvm.return
  }
}
