; A "nvvm.cluster_dim" of zeros asks for clusters, and leaves their shape to the launch.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_90 | FileCheck %s
; RUN: %if ptxas-sm_90 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_90 | %ptxas-verify -arch=sm_90 %}
; RUN: %if gpu-sm_90 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_90 | %gpu-run %s %}

; BUFFER: out i32[4]
; LAUNCH: sized<<<4, 1, cluster=2>>>(out)
; EXPECT: out = fill 2
; LAUNCH: sized<<<4, 1, cluster=4>>>(out)
; EXPECT: out = fill 4

; CHECK-LABEL: .entry sized(
; CHECK: .explicitcluster
; CHECK-NOT: .reqnctapercluster
; CHECK: %cluster_nctarank;
define ptx_kernel void @sized(ptr %out) "nvvm.cluster_dim"="0,0,0" {
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %size = call i32 @llvm.nvvm.read.ptx.sreg.cluster.nctarank()
  %out.block = getelementptr i32, ptr %out, i32 %block
  store i32 %size, ptr %out.block
  ret void
}
