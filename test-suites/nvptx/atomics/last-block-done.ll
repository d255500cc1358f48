; Fences round a counter let the last block to finish see what all the others wrote.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; BUFFER: parts i32[4]
; BUFFER: done i32[1] = 0
; BUFFER: total i32[1]
; LAUNCH: reduce<<<4, 1>>>(parts, done, total)
; EXPECT: total = 6

; CHECK-LABEL: .entry reduce(
; CHECK: st.global.b32
; CHECK: fence.acq_rel.gpu;
; CHECK: atom.{{.*}}add.u32
; CHECK: fence.acq_rel.gpu;
; CHECK: ld.global.v4.b32
define ptx_kernel void @reduce(ptr %parts, ptr %done, ptr %total) {
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %parts.block = getelementptr i32, ptr %parts, i32 %block
  store i32 %block, ptr %parts.block
  fence syncscope("device") release
  %before = atomicrmw add ptr %done, i32 1 syncscope("device") monotonic
  %last = icmp eq i32 %before, 3
  br i1 %last, label %finish, label %leave
finish:
  fence syncscope("device") acquire
  %all = load <4 x i32>, ptr %parts
  %sum = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %all)
  store i32 %sum, ptr %total
  br label %leave
leave:
  ret void
}
