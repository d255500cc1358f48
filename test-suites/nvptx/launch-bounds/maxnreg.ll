; A kernel that would need over 64 registers fits a block of 1024, once "nvvm.maxnreg" caps it.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; Each thread holds 64 words across the barrier, then stores them negated in the buffer's other half.
; BUFFER: data i32[65536] = iota
; LAUNCH: swap_halves<<<1, 1024>>>(data)
; EXPECT: data[0:32768] = iota -32768 -1
; EXPECT: data[32768:65536] = iota 0 -1

; CHECK-LABEL: .entry swap_halves(
; CHECK: .maxnreg 32
define ptx_kernel void @swap_halves(ptr %data) "nvvm.maxnreg"="32" {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %data.tid = getelementptr <64 x i32>, ptr %data, i32 %tid
  %words = load <64 x i32>, ptr %data.tid
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %negated = sub <64 x i32> zeroinitializer, %words
  %partner = xor i32 %tid, 512
  %data.partner = getelementptr <64 x i32>, ptr %data, i32 %partner
  store <64 x i32> %negated, ptr %data.partner
  ret void
}
