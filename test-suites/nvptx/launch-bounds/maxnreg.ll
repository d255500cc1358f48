; A kernel that would need over 64 registers fits a block of 1024, once "nvvm.maxnreg" caps it.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; The volatile accesses keep all 64 words live at once. Every thread copies its own 64.
; BUFFER: from i32[65536] = iota
; BUFFER: to i32[65536]
; LAUNCH: copy<<<1, 1024>>>(from, to)
; EXPECT: to = iota

; CHECK-LABEL: .entry copy(
; CHECK: .maxnreg 32
define ptx_kernel void @copy(ptr %from, ptr %to) "nvvm.maxnreg"="32" {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %source = getelementptr <64 x i32>, ptr %from, i32 %tid
  %target = getelementptr <64 x i32>, ptr %to, i32 %tid
  %words = load volatile <64 x i32>, ptr %source
  store volatile <64 x i32> %words, ptr %target
  ret void
}
