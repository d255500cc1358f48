; A cluster shape for an SM without clusters is silently dropped from CUDA 12.9; before, it is left for ptxas to refuse.
; REQUIRES: nvvm-sm_90
; RUN: %nvvm < %s -arch=compute_90 --stamp-ir-version | FileCheck %s
; RUN: %if ptxas-sm_90 %{ %nvvm < %s -arch=compute_90 --stamp-ir-version | %ptxas-verify -arch=sm_90 %}
; RUN: %if gpu-sm_90 %{ %nvvm < %s -arch=compute_90 --stamp-ir-version | %gpu-run %s %}
; RUN: %if ptxas-ge-12.9 %{ %nvvm < %s -arch=compute_75 --stamp-ir-version | FileCheck %s --check-prefix=DROPPED %}
; RUN: %if ptxas-ge-12.9 && ptxas-sm_75 %{ %nvvm < %s -arch=compute_75 --stamp-ir-version | %ptxas-verify -arch=sm_75 %}
; RUN: %if !ptxas-ge-12.9 %{ %nvvm < %s -arch=compute_75 --stamp-ir-version | not %ptxas-verify -arch=sm_75 2>&1 | FileCheck %s --check-prefix=REFUSED %}

; LAUNCH: pairs<<<4, 32>>>()
; LAUNCH: pairs<<<3, 32>>>()
; EXPECT-ERROR: CUDA_ERROR_INVALID_CLUSTER_SIZE

target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-i128:128:128-f32:32:32-f64:64:64-v16:16:16-v32:32:32-v64:64:64-v128:128:128-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

; CHECK: .reqnctapercluster 2, 1, 1
; DROPPED: .entry pairs(
; DROPPED-NEXT: {
; REFUSED: requires .target sm_90 or higher
define void @pairs() {
  ret void
}

!nvvm.annotations = !{!0}
!0 = !{void ()* @pairs, !"kernel", i32 1, !"cluster_dim_x", i32 2, !"cluster_dim_y", i32 1, !"cluster_dim_z", i32 1}
