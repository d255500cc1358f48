; The front end that takes opaque pointers still reads typed ones, so old IR reaches Blackwell.
; REQUIRES: nvvm-sm_100
; RUN: %nvvm < %s -arch=compute_100 --stamp-ir-version | FileCheck %s
; RUN: %if ptxas-sm_100 %{ %nvvm < %s -arch=compute_100 --stamp-ir-version | %ptxas-verify -arch=sm_100 %}
; RUN: %if gpu-sm_100 %{ %nvvm < %s -arch=compute_100 --stamp-ir-version | %gpu-run %s %}

; BUFFER: out i32[1]
; LAUNCH: put<<<1, 1>>>(out)
; EXPECT: out = 7

; CHECK: .target sm_100
; CHECK: .entry put(
; CHECK: st.global
target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-i128:128:128-f32:32:32-f64:64:64-v16:16:16-v32:32:32-v64:64:64-v128:128:128-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define void @put(i32* %out) {
  store i32 7, i32* %out
  ret void
}

!nvvm.annotations = !{!0}
!0 = !{void (i32*)* @put, !"kernel", i32 1}
