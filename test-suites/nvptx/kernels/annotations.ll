; A "kernel" entry in !nvvm.annotations gives the same .entry as ptx_kernel does.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; BUFFER: out i32[1]
; LAUNCH: modern<<<1, 1>>>(out, i32 1)
; EXPECT: out = 1
; LAUNCH: annotated<<<1, 1>>>(out, i32 2)
; EXPECT: out = 2

; CHECK: .visible .entry modern(
; CHECK: .param [[POINTER:.*]] modern_param_0,
; CHECK: .param [[INTEGER:.*]] modern_param_1
define ptx_kernel void @modern(ptr %out, i32 %value) {
  store i32 %value, ptr %out
  ret void
}

; CHECK: .visible .entry annotated(
; CHECK-NEXT: .param [[POINTER]] annotated_param_0,
; CHECK-NEXT: .param [[INTEGER]] annotated_param_1
define void @annotated(ptr %out, i32 %value) {
  store i32 %value, ptr %out
  ret void
}

!nvvm.annotations = !{!0}
!0 = !{ptr @annotated, !"kernel", i32 1}
