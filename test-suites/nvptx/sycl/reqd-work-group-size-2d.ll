; reqd_work_group_size(4, 8) arrives reversed, as reqntidx 8 and reqntidy 4.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; LAUNCH: plane<<<1, (8, 4)>>>()
; LAUNCH: plane<<<1, (4, 8)>>>()
; EXPECT-ERROR: CUDA_ERROR_INVALID_VALUE

; CHECK-LABEL: .entry plane(
; CHECK: .reqntid 8, 4{{(, 1)?$}}
define void @plane() {
  ret void
}

!nvvm.annotations = !{!0, !1, !2}
!0 = !{ptr @plane, !"kernel", i32 1}
!1 = !{ptr @plane, !"reqntidx", i32 8}
!2 = !{ptr @plane, !"reqntidy", i32 4}
