; reqd_work_group_size(2, 4, 8) gives .reqntid 8, 4, 2, in whatever order its annotations come.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; LAUNCH: box<<<1, (8, 4, 2)>>>()
; LAUNCH: box<<<1, (8, 4, 1)>>>()
; EXPECT-ERROR: CUDA_ERROR_INVALID_VALUE

; CHECK-LABEL: .entry box(
; CHECK: .reqntid 8, 4, 2{{$}}
define void @box() {
  ret void
}

!nvvm.annotations = !{!0, !1, !2, !3}
!0 = !{ptr @box, !"reqntidz", i32 2}
!1 = !{ptr @box, !"reqntidx", i32 8}
!2 = !{ptr @box, !"kernel", i32 1}
!3 = !{ptr @box, !"reqntidy", i32 4}
