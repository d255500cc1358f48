; libnvvm calls the limit on a cluster "cluster_max_blocks", and silently drops LLVM's name for it.
; REQUIRES: nvvm-sm_90
; RUN: %nvvm < %s -arch=compute_90 --stamp-ir-version | FileCheck %s
; RUN: %if ptxas-sm_90 %{ %nvvm < %s -arch=compute_90 --stamp-ir-version | %ptxas-verify -arch=sm_90 %}
; RUN: %if gpu-sm_90 %{ %nvvm < %s -arch=compute_90 --stamp-ir-version | %gpu-run %s %}

; LAUNCH: llvm_name<<<4, 32, cluster=4>>>()
; LAUNCH: nvvm_name<<<4, 32, cluster=2>>>()
; LAUNCH: nvvm_name<<<4, 32, cluster=4>>>()
; EXPECT-ERROR: CUDA_ERROR_INVALID_CLUSTER_SIZE

target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-i128:128:128-f32:32:32-f64:64:64-v16:16:16-v32:32:32-v64:64:64-v128:128:128-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: .entry llvm_name(
; CHECK-NEXT: {
define void @llvm_name() {
  ret void
}

; CHECK-LABEL: .entry nvvm_name(
; CHECK-NEXT: .maxclusterrank 2
define void @nvvm_name() {
  ret void
}

!nvvm.annotations = !{!0, !1}
!0 = !{void ()* @llvm_name, !"kernel", i32 1, !"maxclusterrank", i32 2}
!1 = !{void ()* @nvvm_name, !"kernel", i32 1, !"cluster_max_blocks", i32 2}
