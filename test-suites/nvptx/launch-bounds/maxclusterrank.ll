; A kernel refuses a cluster with more blocks than its "nvvm.maxclusterrank".
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_90 | FileCheck %s
; RUN: %if ptxas-sm_90 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_90 | %ptxas-verify -arch=sm_90 %}
; RUN: %if gpu-sm_90 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_90 | %gpu-run %s %}

; LAUNCH: paired<<<4, 32, cluster=2>>>()
; LAUNCH: paired<<<4, 32, cluster=4>>>()
; EXPECT-ERROR: CUDA_ERROR_INVALID_CLUSTER_SIZE

; CHECK-LABEL: .entry paired(
; CHECK: .maxclusterrank 2
define ptx_kernel void @paired() "nvvm.maxclusterrank"="2" {
  ret void
}
