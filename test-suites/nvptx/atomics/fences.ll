; A fence names its scope, and on sm_75 a one-way fence is strengthened to acq_rel.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}

; CHECK-LABEL: fences(
; CHECK: fence.sc.sys;
; CHECK-NEXT: fence.acq_rel.gpu;
; CHECK-NEXT: fence.acq_rel.cta;
; CHECK-NEXT: membar.gl;
define void @fences() {
  fence seq_cst
  fence syncscope("device") acquire
  fence syncscope("block") release
  call void @llvm.nvvm.membar.gl()
  ret void
}
