; No update is lost when many blocks add and subtract, the latter as the addition of a negation.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; 0 + 1 + ... + 63 is 2016, in each of four blocks.
; BUFFER: totals i32[2] = 0 10000
; LAUNCH: tally<<<4, 64>>>(totals)
; EXPECT: totals = 8064 1936

; CHECK-LABEL: .entry tally(
; CHECK: atom.{{.*}}global.add.u32
; CHECK: neg.s32 [[NEGATED:%r[0-9]+]],
; CHECK: atom.{{.*}}global.add.u32 {{%r[0-9]+}}, [{{%rd[0-9]+}}+4], [[NEGATED]];
define ptx_kernel void @tally(ptr %totals) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %second = getelementptr i32, ptr %totals, i32 1
  atomicrmw add ptr %totals, i32 %tid monotonic
  atomicrmw sub ptr %second, i32 %tid monotonic
  ret void
}
