; Cluster bounds are left out below sm_90, where ptxas would refuse them; the others stay.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_80 | FileCheck %s
; RUN: %if ptxas-sm_80 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_80 | %ptxas-verify -arch=sm_80 %}
; RUN: %if gpu-sm_80 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_80 | %gpu-run %s %}

; LAUNCH: portable<<<3, 64>>>()

; CHECK-LABEL: .entry portable(
; CHECK-NOT: cluster
; CHECK: .maxntid 64
; CHECK-NOT: cluster
; CHECK: ret;
define ptx_kernel void @portable() "nvvm.maxntid"="64" "nvvm.maxclusterrank"="2" "nvvm.cluster_dim"="2,1,1" {
  ret void
}
