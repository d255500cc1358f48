// nvvm.wgmma.mma_async becomes inline assembly, which stays between its fence and its commit.
// REQUIRES: llc-ge-22
// RUN: mlir-opt %s --convert-nvvm-to-llvm \
// RUN:   | mlir-translate --mlir-to-llvmir | llc -mtriple=nvptx64 -mcpu=sm_90a > %t.ptx
// RUN: FileCheck %s < %t.ptx
// RUN: %if ptxas-sm_90a %{ %ptxas-verify -arch=sm_90a < %t.ptx %}
// RUN: %if gpu-sm_90a %{ %gpu-run %s < %t.ptx %}

// Shared memory holds 0, 1, 2, ... in core matrices of 8 by 8: all of it is A, and its start is B.
// The sum for A's row at `a` and B's at `b` is 16ab + 568(a + b) + 36632, and B is negated.
// BUFFER: in f16[1024] = iota
// BUFFER: d f32[512]
// LAUNCH: multiply<<<1, 128>>>(in, d)
// EXPECT: d[0:4] = -36632 -41176 -109336 -130264
// EXPECT: d[508:512] = -1164760 -1274776 -1335768 -1462168

// CHECK-LABEL: .entry multiply(
// CHECK: wgmma.fence.sync.aligned;
// CHECK: wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {{.*}}, p, 1, -1, 0, 0;
// CHECK: wgmma.commit_group.sync.aligned;
// CHECK: wgmma.wait_group.sync.aligned 0;
// CHECK: st.global
!sums = !llvm.struct<(f32, f32, f32, f32)>
llvm.mlir.global internal @tile() {addr_space = 3 : i32, alignment = 128 : i64} : !llvm.array<1024 x f16>
llvm.func @multiply(%in: !llvm.ptr, %d: !llvm.ptr) attributes {nvvm.kernel} {
  %x = nvvm.read.ptx.sreg.tid.x : i32
  %tile = llvm.mlir.addressof @tile : !llvm.ptr<3>
  %from = llvm.getelementptr %in[%x] : (!llvm.ptr, i32) -> !llvm.ptr, vector<8xf16>
  %to = llvm.getelementptr %tile[%x] : (!llvm.ptr<3>, i32) -> !llvm.ptr<3>, vector<8xf16>
  %eight = llvm.load %from : !llvm.ptr -> vector<8xf16>
  llvm.store %eight, %to : vector<8xf16>, !llvm.ptr<3>
  nvvm.fence.proxy {kind = #nvvm.proxy_kind<async>}
  nvvm.barrier
  // In units of 16 bytes: the address, 8 to the next core matrix along k, and 16 to the next rows.
  %four = llvm.mlir.constant(4 : i64) : i64
  %field = llvm.mlir.constant(0x3fff : i64) : i64
  %strides = llvm.mlir.constant(0x1000080000 : i64) : i64
  %address = llvm.ptrtoint %tile : !llvm.ptr<3> to i64
  %units = llvm.lshr %address, %four : i64
  %start = llvm.and %units, %field : i64
  %descriptor = llvm.or %start, %strides : i64
  %zeros = llvm.mlir.zero : !sums
  nvvm.wgmma.fence.aligned
  %sums = nvvm.wgmma.mma_async %descriptor, %descriptor, %zeros, #nvvm.shape<m = 64, n = 8, k = 16>,
      D [<f32>, <one>], A [<f16>, <one>, <row>], B [<f16>, <neg>, <col>] : !sums -> !sums
  nvvm.wgmma.commit.group.sync.aligned
  nvvm.wgmma.wait.group.sync.aligned 0
  %fragment = llvm.getelementptr %d[%x] : (!llvm.ptr, i32) -> !llvm.ptr, !sums
  llvm.store %sums, %fragment : !sums, !llvm.ptr
  llvm.return
}
