; uinc_wrap is atom.inc, which returns to zero after its limit.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; 32 steps round 0..9 end at 2.
; BUFFER: counter u32[1] = 0
; LAUNCH: step<<<1, 32>>>(counter)
; EXPECT: counter = 2

; CHECK-LABEL: .entry step(
; CHECK: atom.{{.*}}global.inc.u32 {{%r[0-9]+}}, [{{%rd[0-9]+}}], 9;
define ptx_kernel void @step(ptr %counter) {
  atomicrmw uinc_wrap ptr %counter, i32 9 monotonic
  ret void
}
