; Before CUDA 12.3, the "maxnreg" annotation is silently dropped.
; RUN: %if ptxas-ge-12.3 %{ %nvvm < %s -arch=compute_75 --stamp-ir-version | FileCheck %s --check-prefix=KEPT %}
; RUN: %if !ptxas-ge-12.3 %{ %nvvm < %s -arch=compute_75 --stamp-ir-version | FileCheck %s --check-prefix=DROPPED %}
; RUN: %if ptxas-sm_75 %{ %nvvm < %s -arch=compute_75 --stamp-ir-version | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ %nvvm < %s -arch=compute_75 --stamp-ir-version | %gpu-run %s %}

; BUFFER: out i32[1]
; LAUNCH: put<<<1, 1>>>(out)
; EXPECT: out = 7

; KEPT: .maxnreg 32
; DROPPED: .entry put(
; DROPPED: )
; DROPPED-NEXT: {
target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-i128:128:128-f32:32:32-f64:64:64-v16:16:16-v32:32:32-v64:64:64-v128:128:128-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define void @put(i32* %out) {
  store i32 7, i32* %out
  ret void
}

!nvvm.annotations = !{!0}
!0 = !{void (i32*)* @put, !"kernel", i32 1, !"maxnreg", i32 32}
