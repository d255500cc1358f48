; Before CUDA 12.8, ptx_kernel without an annotation silently gives a .func, which cannot be launched.
; RUN: %if ptxas-ge-12.8 %{ %nvvm < %s -arch=compute_75 --stamp-ir-version | FileCheck %s --check-prefix=KEPT %}
; RUN: %if ptxas-ge-12.8 && gpu-sm_75 %{ %nvvm < %s -arch=compute_75 --stamp-ir-version | %gpu-run %s %}
; RUN: %if !ptxas-ge-12.8 %{ %nvvm < %s -arch=compute_75 --stamp-ir-version | FileCheck %s --check-prefix=DROPPED %}
; RUN: %if ptxas-sm_75 %{ %nvvm < %s -arch=compute_75 --stamp-ir-version | %ptxas-verify -arch=sm_75 %}

; BUFFER: out i32[1]
; LAUNCH: put<<<1, 1>>>(out)
; EXPECT: out = 7

; KEPT: .visible .entry put(
; DROPPED: .visible .func put(
target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-i128:128:128-f32:32:32-f64:64:64-v16:16:16-v32:32:32-v64:64:64-v128:128:128-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @put(i32* %out) {
  store i32 7, i32* %out
  ret void
}
