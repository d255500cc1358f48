; Exactly one of many threads wins a compare-and-swap, which carries its ordering and scope.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; BUFFER: lock i32[1] = 0
; BUFFER: winners i32[1] = 0
; LAUNCH: race<<<4, 32>>>(lock, winners)
; EXPECT: lock = 7
; EXPECT: winners = 1

; CHECK-LABEL: .entry race(
; CHECK: atom.acq_rel.gpu.global.cas.b32 [[OLD:%r[0-9]+]], [{{%rd[0-9]+}}], 0, 7;
; CHECK: setp.eq.b32 {{%p[0-9]+}}, [[OLD]], 0;
define ptx_kernel void @race(ptr %lock, ptr %winners) {
  %result = cmpxchg ptr %lock, i32 0, i32 7 syncscope("device") acq_rel acquire
  %won = extractvalue {i32, i1} %result, 1
  %count = zext i1 %won to i32
  atomicrmw add ptr %winners, i32 %count monotonic
  ret void
}
