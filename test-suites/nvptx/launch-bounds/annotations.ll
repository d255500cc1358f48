; Launch bounds in !nvvm.annotations, several to a node, reach only the kernel that they name.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; LAUNCH: unbounded<<<1, 65>>>()
; LAUNCH: bounded<<<1, 64>>>()
; LAUNCH: bounded<<<1, 65>>>()
; EXPECT-ERROR: CUDA_ERROR_INVALID_VALUE

; CHECK-LABEL: .entry bounded(
; CHECK-DAG: .maxntid 64
; CHECK-DAG: .minnctapersm 2
; CHECK-DAG: .maxnreg 40
define void @bounded() {
  ret void
}

; CHECK-LABEL: .entry unbounded(
; CHECK-NOT: {{\.(max|min)}}
; CHECK: ret;
define void @unbounded() {
  ret void
}

!nvvm.annotations = !{!0, !1, !2}
!0 = !{ptr @bounded, !"kernel", i32 1, !"maxntidx", i32 64}
!1 = !{ptr @bounded, !"minctasm", i32 2, !"maxnreg", i32 40}
!2 = !{ptr @unbounded, !"kernel", i32 1}
