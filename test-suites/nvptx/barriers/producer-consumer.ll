; One warp arrives at a named barrier without waiting, and another waits there for its data.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; BUFFER: out i32[32]
; LAUNCH: hand_over<<<1, 64>>>(out)
; EXPECT: out = iota 32

@mailbox = internal addrspace(3) global [32 x i32] poison

; CHECK-LABEL: .entry hand_over(
; CHECK-DAG: barrier.arrive 1, 64;
; CHECK-DAG: barrier.sync 1, 64;
define ptx_kernel void @hand_over(ptr %out) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %lane = and i32 %tid, 31
  %slot = getelementptr i32, ptr addrspace(3) @mailbox, i32 %lane
  %producer = icmp uge i32 %tid, 32
  br i1 %producer, label %produce, label %consume
produce:
  store i32 %tid, ptr addrspace(3) %slot
  call void @llvm.nvvm.barrier.cta.arrive.count(i32 1, i32 64)
  ret void
consume:
  call void @llvm.nvvm.barrier.cta.sync.count(i32 1, i32 64)
  %value = load i32, ptr addrspace(3) %slot
  %out.lane = getelementptr i32, ptr %out, i32 %lane
  store i32 %value, ptr %out.lane
  ret void
}
