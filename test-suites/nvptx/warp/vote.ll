; Each warp votes by itself on whether any, and whether all, of its lanes agree.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; Of three warps, the first is wholly below 40, the second partly and the third not at all.
; BUFFER: out i32[96]
; LAUNCH: below<<<1, 96>>>(i32 40, out)
; EXPECT: out[0:32] = fill 11
; EXPECT: out[32:64] = fill 1
; EXPECT: out[64:96] = fill 0

; CHECK-LABEL: .entry below(
; CHECK: vote.sync.any.pred {{%p[0-9]+}}, [[BELOW:%p[0-9]+]], -1;
; CHECK: vote.sync.all.pred {{%p[0-9]+}}, [[BELOW]], -1;
define ptx_kernel void @below(i32 %limit, ptr %out) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %below = icmp ult i32 %tid, %limit
  %any = call i1 @llvm.nvvm.vote.any.sync(i32 -1, i1 %below)
  %all = call i1 @llvm.nvvm.vote.all.sync(i32 -1, i1 %below)
  %units = zext i1 %any to i32
  %tens = select i1 %all, i32 10, i32 0
  %digits = add i32 %tens, %units
  %out.tid = getelementptr i32, ptr %out, i32 %tid
  store i32 %digits, ptr %out.tid
  ret void
}
