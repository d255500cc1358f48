; Opaque pointers compile for Blackwell, whose front end is a newer LLVM.
; REQUIRES: nvvm-opaque-sm_100
; RUN: %nvvm < %s -arch=compute_100 --stamp-ir-version | FileCheck %s
; RUN: %if ptxas-sm_100 %{ %nvvm < %s -arch=compute_100 --stamp-ir-version | %ptxas-verify -arch=sm_100 %}
; RUN: %if gpu-sm_100 %{ %nvvm < %s -arch=compute_100 --stamp-ir-version | %gpu-run %s %}

; BUFFER: x i32[2] = 5 0
; LAUNCH: copy<<<1, 1>>>(x)
; EXPECT: x = 5 5

target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-i128:128:128-f32:32:32-f64:64:64-v16:16:16-v32:32:32-v64:64:64-v128:128:128-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

; CHECK: .target sm_100
; CHECK-LABEL: .entry copy(
; CHECK: st.global.{{[bu]}}32 [%rd{{[0-9]+}}+4]
define void @copy(ptr %x) {
  %value = load i32, ptr %x
  %second = getelementptr i8, ptr %x, i64 4
  store i32 %value, ptr %second
  ret void
}

!nvvm.annotations = !{!0}
!0 = !{ptr @copy, !"kernel", i32 1}
