; A warp group hands registers back with setmaxnreg, and asks for them again.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_90a | FileCheck %s
; RUN: %if ptxas-sm_90a %{ llc < %s -mtriple=nvptx64 -mcpu=sm_90a | %ptxas-verify -arch=sm_90a %}

; CHECK-LABEL: .entry rebalance(
; CHECK: .maxnreg 64
; CHECK: setmaxnreg.dec.sync.aligned.u32 40;
; CHECK: setmaxnreg.inc.sync.aligned.u32 64;
define ptx_kernel void @rebalance() "nvvm.maxnreg"="64" {
  call void @llvm.nvvm.setmaxnreg.dec.sync.aligned.u32(i32 40)
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  call void @llvm.nvvm.setmaxnreg.inc.sync.aligned.u32(i32 64)
  ret void
}
