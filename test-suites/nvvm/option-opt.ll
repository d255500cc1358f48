; -opt=0 keeps a call that the default level folds to a constant, and both give the same answer.
; RUN: %nvvm < %s -arch=compute_75 --stamp-ir-version -opt=0 | FileCheck %s --check-prefix=PLAIN
; RUN: %if ptxas-sm_75 %{ %nvvm < %s -arch=compute_75 --stamp-ir-version -opt=0 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ %nvvm < %s -arch=compute_75 --stamp-ir-version -opt=0 | %gpu-run %s %}
; RUN: %nvvm < %s -arch=compute_75 --stamp-ir-version | FileCheck %s --check-prefix=FOLDED
; RUN: %if ptxas-sm_75 %{ %nvvm < %s -arch=compute_75 --stamp-ir-version | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ %nvvm < %s -arch=compute_75 --stamp-ir-version | %gpu-run %s %}

; BUFFER: out i32[1]
; LAUNCH: put<<<1, 1>>>(out)
; EXPECT: out = 144

target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-i128:128:128-f32:32:32-f64:64:64-v16:16:16-v32:32:32-v64:64:64-v128:128:128-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define internal i32 @square(i32 %value) {
  %square = mul i32 %value, %value
  ret i32 %square
}

; PLAIN: .entry put(
; PLAIN: call.uni
; FOLDED: .entry put(
; FOLDED-NOT: call
; FOLDED: 144;
define void @put(i32* %out) {
  %square = call i32 @square(i32 12)
  store i32 %square, i32* %out
  ret void
}

!nvvm.annotations = !{!0}
!0 = !{void (i32*)* @put, !"kernel", i32 1}
