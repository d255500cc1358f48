; A byte is updated by swapping its whole word, without a carry into its neighbours.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; BUFFER: bytes u8[4] = 1 250 3 4
; LAUNCH: bump<<<1, 10>>>(bytes, i32 1)
; EXPECT: bytes = 1 4 3 4

; CHECK-LABEL: .entry bump(
; CHECK: and.b64 [[WORD:%rd[0-9]+]], {{%rd[0-9]+}}, -4;
; CHECK: atom.{{.*}}global.cas.b32 {{%r[0-9]+}}, [[[WORD]]],
define ptx_kernel void @bump(ptr %bytes, i32 %index) {
  %byte = getelementptr i8, ptr %bytes, i32 %index
  atomicrmw add ptr %byte, i8 1 monotonic
  ret void
}
