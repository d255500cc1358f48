; The per-axis cluster annotations merge into one shape, with a missing axis taken as 1.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_90 | FileCheck %s
; RUN: %if ptxas-sm_90 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_90 | %ptxas-verify -arch=sm_90 %}
; RUN: %if gpu-sm_90 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_90 | %gpu-run %s %}

; LAUNCH: column<<<(1, 4), 32>>>()
; LAUNCH: column<<<(1, 3), 32>>>()
; EXPECT-ERROR: CUDA_ERROR_INVALID_CLUSTER_SIZE

; CHECK-LABEL: .entry column(
; CHECK: .reqnctapercluster 1, 2{{(, 1)?$}}
define ptx_kernel void @column() {
  ret void
}

; CHECK-LABEL: .entry capped(
; CHECK: .maxclusterrank 4
define ptx_kernel void @capped() {
  ret void
}

!nvvm.annotations = !{!0, !1}
!0 = !{ptr @column, !"cluster_dim_y", i32 2}
!1 = !{ptr @capped, !"cluster_max_blocks", i32 4}
