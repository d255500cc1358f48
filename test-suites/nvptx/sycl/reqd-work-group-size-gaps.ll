; A dimension that is missing before a given one is taken as 1.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; LAUNCH: only_y<<<1, (1, 4)>>>()
; LAUNCH: only_z<<<1, (1, 1, 2)>>>()
; LAUNCH: no_y<<<1, (8, 1, 2)>>>()
; LAUNCH: no_y<<<1, (8, 2)>>>()
; EXPECT-ERROR: CUDA_ERROR_INVALID_VALUE

; CHECK-LABEL: .entry only_y(
; CHECK: .reqntid 1, 4{{(, 1)?$}}
define ptx_kernel void @only_y() {
  ret void
}

; CHECK-LABEL: .entry only_z(
; CHECK: .reqntid 1, 1, 2
define ptx_kernel void @only_z() {
  ret void
}

; CHECK-LABEL: .entry no_y(
; CHECK: .reqntid 8, 1, 2
define ptx_kernel void @no_y() {
  ret void
}

!nvvm.annotations = !{!0, !1, !2}
!0 = !{ptr @only_y, !"reqntidy", i32 4}
!1 = !{ptr @only_z, !"reqntidz", i32 2}
!2 = !{ptr @no_y, !"reqntidx", i32 8, !"reqntidz", i32 2}
