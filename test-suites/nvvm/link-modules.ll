; Three modules become one: a function from the second is inlined, and a variable comes from the third.
; RUN: %nvvm < %s -arch=compute_75 --stamp-ir-version --link %S/Inputs/square.ll --link %S/Inputs/offset.ll | FileCheck %s
; RUN: %if ptxas-sm_75 %{ %nvvm < %s -arch=compute_75 --stamp-ir-version --link %S/Inputs/square.ll --link %S/Inputs/offset.ll | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ %nvvm < %s -arch=compute_75 --stamp-ir-version --link %S/Inputs/square.ll --link %S/Inputs/offset.ll | %gpu-run %s %}

; BUFFER: x i32[1] = 6
; LAUNCH: apply<<<1, 1>>>(x)
; EXPECT: x = 136

target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-i128:128:128-f32:32:32-f64:64:64-v16:16:16-v32:32:32-v64:64:64-v128:128:128-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

; CHECK: .global .align 4 .u32 offset = 100;
@offset = external addrspace(1) global i32
declare i32 @square(i32)

; CHECK: .entry apply(
; CHECK-NOT: call
; CHECK: ret;
define void @apply(i32* %x) {
  %value = load i32, i32* %x
  %square = call i32 @square(i32 %value)
  %offset = load i32, i32 addrspace(1)* @offset
  %sum = add i32 %square, %offset
  store i32 %sum, i32* %x
  ret void
}

!nvvm.annotations = !{!0}
!0 = !{void (i32*)* @apply, !"kernel", i32 1}
