; For older SMs, the launch bounds that today's LLVM writes as function attributes are silently dropped.
; RUN: %nvvm < %s -arch=compute_75 --stamp-ir-version | FileCheck %s
; RUN: %if ptxas-sm_75 %{ %nvvm < %s -arch=compute_75 --stamp-ir-version | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ %nvvm < %s -arch=compute_75 --stamp-ir-version | %gpu-run %s %}

; The block is twice the bound.
; BUFFER: out i32[1]
; LAUNCH: put<<<1, 256>>>(out)
; EXPECT: out = 7

; CHECK-LABEL: .entry put(
; CHECK: )
; CHECK-NEXT: {
target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-i128:128:128-f32:32:32-f64:64:64-v16:16:16-v32:32:32-v64:64:64-v128:128:128-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define void @put(i32* %out) "nvvm.maxntid"="128" "nvvm.minctasm"="2" "nvvm.maxnreg"="32" {
  store i32 7, i32* %out
  ret void
}

!nvvm.annotations = !{!0}
!0 = !{void (i32*)* @put, !"kernel", i32 1}
