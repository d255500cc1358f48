; The arch in cuda.core's ProgramOptions sets the target, and what __nvvm_reflect answers.
; REQUIRES: nvvm-cuda-core
; RUN: %nvvm < %s -arch=compute_80 --stamp-ir-version --cuda-core | FileCheck %s
; RUN: %if ptxas-sm_80 %{ %nvvm < %s -arch=compute_80 --stamp-ir-version --cuda-core | %ptxas-verify -arch=sm_80 %}
; RUN: %if gpu-sm_80 %{ %nvvm < %s -arch=compute_80 --stamp-ir-version --cuda-core | %gpu-run %s %}
; RUN: %nvvm < %s -arch=compute_75 --stamp-ir-version --cuda-core | FileCheck %s --check-prefix=TURING
; RUN: %if ptxas-sm_75 %{ %nvvm < %s -arch=compute_75 --stamp-ir-version --cuda-core | %ptxas-verify -arch=sm_75 %}

; BUFFER: out i32[1]
; LAUNCH: report<<<1, 1>>>(out)
; EXPECT: out = 800

target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-i128:128:128-f32:32:32-f64:64:64-v16:16:16-v32:32:32-v64:64:64-v128:128:128-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

@question = private constant [12 x i8] c"__CUDA_ARCH\00"

; CHECK: .target sm_80
; CHECK: 800;
; TURING: .target sm_75
; TURING: 750;
define void @report(i32* %out) {
  %architecture = call i32 @__nvvm_reflect(i8* getelementptr ([12 x i8], [12 x i8]* @question, i32 0, i32 0))
  store i32 %architecture, i32* %out
  ret void
}

declare i32 @__nvvm_reflect(i8*)

!nvvm.annotations = !{!0}
!0 = !{void (i32*)* @report, !"kernel", i32 1}
