; A reducing barrier tells every thread how many in the block came with a true predicate.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; BUFFER: out i32[96]
; LAUNCH: count<<<1, 96>>>(i32 70, out)
; EXPECT: out = fill 70

; CHECK-LABEL: .entry count(
; CHECK: bar.red.popc.u32 {{%r[0-9]+}}, 0, {{%p[0-9]+}};
define ptx_kernel void @count(i32 %limit, ptr %out) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %below = icmp ult i32 %tid, %limit
  %count = call i32 @llvm.nvvm.barrier.cta.red.popc.aligned.all(i32 0, i1 %below)
  %out.tid = getelementptr i32, ptr %out, i32 %tid
  store i32 %count, ptr %out.tid
  ret void
}
