; A required block is padded to three dimensions, and the GPU refuses another shape.
; RUN: %nvvm < %s -arch=compute_75 --stamp-ir-version | FileCheck %s
; RUN: %if ptxas-sm_75 %{ %nvvm < %s -arch=compute_75 --stamp-ir-version | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ %nvvm < %s -arch=compute_75 --stamp-ir-version | %gpu-run %s %}

; LAUNCH: tiled<<<1, (8, 4)>>>()
; LAUNCH: tiled<<<1, 32>>>()
; EXPECT-ERROR: CUDA_ERROR_INVALID_VALUE

target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-i128:128:128-f32:32:32-f64:64:64-v16:16:16-v32:32:32-v64:64:64-v128:128:128-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: .entry tiled(
; CHECK: .reqntid 8, 4, 1
define void @tiled() {
  ret void
}

!nvvm.annotations = !{!0}
!0 = !{void ()* @tiled, !"kernel", i32 1, !"reqntidx", i32 8, !"reqntidy", i32 4}
