; device_code_optimize in cuda.core's ProgramOptions decides whether a variable stays on the stack.
; REQUIRES: nvvm-cuda-core
; RUN: %nvvm < %s -arch=compute_75 --stamp-ir-version --cuda-core -opt=0 | FileCheck %s --check-prefix=PLAIN
; RUN: %if ptxas-sm_75 %{ %nvvm < %s -arch=compute_75 --stamp-ir-version --cuda-core -opt=0 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ %nvvm < %s -arch=compute_75 --stamp-ir-version --cuda-core -opt=0 | %gpu-run %s %}
; RUN: %nvvm < %s -arch=compute_75 --stamp-ir-version --cuda-core -opt=3 | FileCheck %s --check-prefix=OPTIMISED
; RUN: %if ptxas-sm_75 %{ %nvvm < %s -arch=compute_75 --stamp-ir-version --cuda-core -opt=3 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ %nvvm < %s -arch=compute_75 --stamp-ir-version --cuda-core -opt=3 | %gpu-run %s %}

; BUFFER: out i32[1]
; LAUNCH: put<<<1, 1>>>(i32 7, out)
; EXPECT: out = 7

target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-i128:128:128-f32:32:32-f64:64:64-v16:16:16-v32:32:32-v64:64:64-v128:128:128-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define internal void @copy(i32* %from, i32* %to) {
  %value = load i32, i32* %from
  store i32 %value, i32* %to
  ret void
}

; PLAIN: .entry put(
; PLAIN: .local
; OPTIMISED: .entry put(
; OPTIMISED-NOT: .local
; OPTIMISED: st.global
define void @put(i32 %value, i32* %out) {
  %slot = alloca i32
  store i32 %value, i32* %slot
  call void @copy(i32* %slot, i32* %out)
  ret void
}

!nvvm.annotations = !{!0}
!0 = !{void (i32, i32*)* @put, !"kernel", i32 1}
