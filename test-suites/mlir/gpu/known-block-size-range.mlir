// A known block size bounds gpu.thread_id, so a bounds check that it makes needless is removed.
// RUN: mlir-opt %s --gpu-lower-to-nvvm-pipeline="cubin-chip=sm_75 cubin-features=+ptx63 \
// RUN:   cubin-format=isa kernel-bare-ptr-calling-convention" | %mlir-ptx > %t.ptx
// RUN: FileCheck %s < %t.ptx
// RUN: %if ptxas-sm_75 %{ %ptxas-verify -arch=sm_75 < %t.ptx %}
// RUN: %if gpu-sm_75 %{ %gpu-run %s < %t.ptx %}

// BUFFER: out i64[64] = fill -1
// LAUNCH: known<<<1, 32>>>(out)
// EXPECT: out[0:32] = iota
// LAUNCH: unknown<<<1, 64>>>(out)
// EXPECT: out[32:64] = fill -1

gpu.module @kernels {
  // CHECK-LABEL: .entry known(
  // CHECK-NOT: setp
  // CHECK: st.global
  gpu.func @known(%out: memref<64xindex>) kernel attributes {known_block_size = array<i32: 32, 1, 1>} {
    %x = gpu.thread_id x
    %c32 = arith.constant 32 : index
    %inside = arith.cmpi ult, %x, %c32 : index
    scf.if %inside {
      memref.store %x, %out[%x] : memref<64xindex>
    }
    gpu.return
  }

  // CHECK-LABEL: .entry unknown(
  // CHECK-NOT: .maxntid
  // CHECK: setp
  gpu.func @unknown(%out: memref<64xindex>) kernel {
    %x = gpu.thread_id x
    %c32 = arith.constant 32 : index
    %inside = arith.cmpi ult, %x, %c32 : index
    scf.if %inside {
      memref.store %x, %out[%x] : memref<64xindex>
    }
    gpu.return
  }
}
