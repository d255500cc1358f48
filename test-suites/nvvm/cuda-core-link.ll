; cuda.core links the extra_sources of its ProgramOptions into the program.
; REQUIRES: nvvm-cuda-core
; RUN: %nvvm < %s -arch=compute_75 --stamp-ir-version --cuda-core --link %S/Inputs/square.ll | FileCheck %s
; RUN: %if ptxas-sm_75 %{ %nvvm < %s -arch=compute_75 --stamp-ir-version --cuda-core --link %S/Inputs/square.ll | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ %nvvm < %s -arch=compute_75 --stamp-ir-version --cuda-core --link %S/Inputs/square.ll | %gpu-run %s %}

; BUFFER: x i32[1] = 6
; LAUNCH: apply<<<1, 1>>>(x)
; EXPECT: x = 36

target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-i128:128:128-f32:32:32-f64:64:64-v16:16:16-v32:32:32-v64:64:64-v128:128:128-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

; CHECK-NOT: .extern
; CHECK: .entry apply(
; CHECK: mul.lo.s32
define void @apply(i32* %x) {
  %value = load i32, i32* %x
  %square = call i32 @square(i32 %value)
  store i32 %square, i32* %x
  ret void
}

declare i32 @square(i32)

!nvvm.annotations = !{!0}
!0 = !{void (i32*)* @apply, !"kernel", i32 1}
