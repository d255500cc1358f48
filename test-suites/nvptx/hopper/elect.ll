; elect.sync picks exactly one lane of each warp.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_90 -mattr=+ptx80 | FileCheck %s
; RUN: %if ptxas-sm_90 && ptxas-isa-8.0 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_90 -mattr=+ptx80 | %ptxas-verify -arch=sm_90 %}
; RUN: %if gpu-sm_90 && ptxas-isa-8.0 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_90 -mattr=+ptx80 | %gpu-run %s %}

; BUFFER: leaders i32[1] = 0
; LAUNCH: count<<<1, 96>>>(leaders)
; EXPECT: leaders = 3

; CHECK-LABEL: .entry count(
; CHECK: elect.sync {{%r[0-9]+}}|{{%p[0-9]+}}, -1;
define ptx_kernel void @count(ptr %leaders) {
  %election = call {i32, i1} @llvm.nvvm.elect.sync(i32 -1)
  %elected = extractvalue {i32, i1} %election, 1
  %count = zext i1 %elected to i32
  atomicrmw add ptr %leaders, i32 %count monotonic
  ret void
}
