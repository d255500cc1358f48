; max_work_group_size(4, 8, 16) gives .maxntid 16, 8, 4, which caps a block at 512 threads.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; LAUNCH: capped<<<1, (16, 8, 4)>>>()
; LAUNCH: capped<<<1, (8, 4, 2)>>>()
; LAUNCH: capped<<<1, (16, 8, 5)>>>()
; EXPECT-ERROR: CUDA_ERROR_INVALID_VALUE

; CHECK-LABEL: .entry capped(
; CHECK: .maxntid 16, 8, 4{{$}}
define void @capped() {
  ret void
}

!nvvm.annotations = !{!0, !1, !2, !3}
!0 = !{ptr @capped, !"kernel", i32 1}
!1 = !{ptr @capped, !"maxntidx", i32 16}
!2 = !{ptr @capped, !"maxntidy", i32 8}
!3 = !{ptr @capped, !"maxntidz", i32 4}
