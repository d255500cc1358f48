; IR that says it is version 1.5 compiles up to CUDA 11.8, and is refused by name from 12.0.
; RUN: %if nvvm-ir-1 %{ %nvvm < %s -arch=compute_75 | FileCheck %s %}
; RUN: %if nvvm-ir-1 && ptxas-sm_75 %{ %nvvm < %s -arch=compute_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if nvvm-ir-1 && gpu-sm_75 %{ %nvvm < %s -arch=compute_75 | %gpu-run %s %}
; RUN: %if !nvvm-ir-1 %{ not %nvvm < %s -arch=compute_75 2>&1 | FileCheck %s --check-prefix=REFUSED %}

; BUFFER: out i32[1]
; LAUNCH: put<<<1, 1>>>(out)
; EXPECT: out = 7

; CHECK: .entry put(
; REFUSED: IR version 1.5 incompatible with current version
target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-i128:128:128-f32:32:32-f64:64:64-v16:16:16-v32:32:32-v64:64:64-v128:128:128-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define void @put(i32* %out) {
  store i32 7, i32* %out
  ret void
}

!nvvm.annotations = !{!0}
!0 = !{void (i32*)* @put, !"kernel", i32 1}
!nvvmir.version = !{!1}
!1 = !{i32 1, i32 5}
