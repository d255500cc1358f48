; reqd_work_group_size(32) arrives as reqntidx alone, and the GPU takes y and z as 1.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; LAUNCH: line<<<1, 32>>>()
; LAUNCH: line<<<1, (32, 2)>>>()
; EXPECT-ERROR: CUDA_ERROR_INVALID_VALUE

; CHECK-LABEL: .entry line(
; CHECK: .reqntid 32{{(, 1, 1)?$}}
define void @line() {
  ret void
}

!nvvm.annotations = !{!0, !1}
!0 = !{ptr @line, !"kernel", i32 1}
!1 = !{ptr @line, !"reqntidx", i32 32}
