; "nvvm.blocksareclusters" adds its directive to a kernel with a fixed block and cluster shape.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_90 -mattr=+ptx90 | FileCheck %s
; RUN: %if ptxas-sm_90 && ptxas-isa-9.0 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_90 -mattr=+ptx90 | %ptxas-verify -arch=sm_90 %}

; CHECK-LABEL: .entry counted_in_clusters(
; CHECK-DAG: .reqntid 32, 1, 1
; CHECK-DAG: .reqnctapercluster 2, 1, 1
; CHECK-DAG: .blocksareclusters
define ptx_kernel void @counted_in_clusters() "nvvm.blocksareclusters" "nvvm.reqntid"="32,1,1" "nvvm.cluster_dim"="2,1,1" {
  ret void
}
