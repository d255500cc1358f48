; The cluster registers place each block within its cluster, and each cluster within the grid.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_90 | FileCheck %s
; RUN: %if ptxas-sm_90 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_90 | %ptxas-verify -arch=sm_90 %}
; RUN: %if gpu-sm_90 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_90 | %gpu-run %s %}

; Each block stores the digits: clusters in the grid, its cluster, its place in that.
; BUFFER: out i32[6]
; LAUNCH: locate<<<6, 1, cluster=2>>>(out)
; EXPECT: out = 300 301 310 311 320 321

; CHECK-LABEL: .entry locate(
; CHECK-DAG: %nclusterid.x;
; CHECK-DAG: %clusterid.x;
; CHECK-DAG: %cluster_ctaid.x;
define ptx_kernel void @locate(ptr %out) {
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %clusters = call i32 @llvm.nvvm.read.ptx.sreg.nclusterid.x()
  %cluster = call i32 @llvm.nvvm.read.ptx.sreg.clusterid.x()
  %place = call i32 @llvm.nvvm.read.ptx.sreg.cluster.ctaid.x()
  %hundreds = mul i32 %clusters, 100
  %tens = mul i32 %cluster, 10
  %upper = add i32 %hundreds, %tens
  %digits = add i32 %upper, %place
  %out.block = getelementptr i32, ptr %out, i32 %block
  store i32 %digits, ptr %out.block
  ret void
}
