; A ballot, masked by %lanemask_lt, counts the lower lanes that voted yes.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; The lanes from 20 upwards vote yes.
; BUFFER: out i32[32]
; LAUNCH: rank<<<1, 32>>>(i32 20, out)
; EXPECT: out[0:20] = fill 0
; EXPECT: out[20:32] = iota

; CHECK-LABEL: .entry rank(
; CHECK-DAG: vote.sync.ballot.b32 [[VOTES:%r[0-9]+]], {{%p[0-9]+}}, -1;
; CHECK-DAG: mov.u32 [[LOWER:%r[0-9]+]], %lanemask_lt;
; CHECK: and.b32 {{%r[0-9]+}}, [[VOTES]], [[LOWER]];
define ptx_kernel void @rank(i32 %first, ptr %out) {
  %lane = call i32 @llvm.nvvm.read.ptx.sreg.laneid()
  %yes = icmp uge i32 %lane, %first
  %votes = call i32 @llvm.nvvm.vote.ballot.sync(i32 -1, i1 %yes)
  %lower = call i32 @llvm.nvvm.read.ptx.sreg.lanemask.lt()
  %before = and i32 %votes, %lower
  %rank = call i32 @llvm.ctpop.i32(i32 %before)
  %out.lane = getelementptr i32, ptr %out, i32 %lane
  store i32 %rank, ptr %out.lane
  ret void
}
