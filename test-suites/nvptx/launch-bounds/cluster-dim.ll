; "nvvm.cluster_dim" fixes the cluster's shape, and the grid must be a multiple of it.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_90 | FileCheck %s
; RUN: %if ptxas-sm_90 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_90 | %ptxas-verify -arch=sm_90 %}
; RUN: %if gpu-sm_90 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_90 | %gpu-run %s %}

; BUFFER: out i32[4]
; LAUNCH: paired<<<4, 1>>>(out)
; EXPECT: out = 0 1 0 1
; LAUNCH: paired<<<3, 1>>>(out)
; EXPECT-ERROR: CUDA_ERROR_INVALID_CLUSTER_SIZE

; CHECK-LABEL: .entry paired(
; CHECK: .explicitcluster
; CHECK-NEXT: .reqnctapercluster 2, 1, 1
define ptx_kernel void @paired(ptr %out) "nvvm.cluster_dim"="2,1,1" {
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %rank = call i32 @llvm.nvvm.read.ptx.sreg.cluster.ctarank()
  %out.block = getelementptr i32, ptr %out, i32 %block
  store i32 %rank, ptr %out.block
  ret void
}
