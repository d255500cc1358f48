; Without libdevice libnvvm says nothing, and it is a whole-program ptxas that misses the function.
; RUN: %nvvm < %s -arch=compute_75 --stamp-ir-version | FileCheck %s
; RUN: %if ptxas-sm_75 %{ %nvvm < %s -arch=compute_75 --stamp-ir-version | %ptxas-verify -arch=sm_75 %}
; RUN: %nvvm < %s -arch=compute_75 --stamp-ir-version -o %t.ptx
; RUN: %if ptxas-sm_75 %{ not %ptxas -arch=sm_75 %t.ptx -o %t.cubin 2>&1 | FileCheck %s --check-prefix=WHOLE %}

target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-i128:128:128-f32:32:32-f64:64:64-v16:16:16-v32:32:32-v64:64:64-v128:128:128-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

; CHECK: .extern .func (.param .b32 func_retval0) __nv_cbrtf
; WHOLE: Unresolved extern function '__nv_cbrtf'
define void @root(float* %x) {
  %value = load float, float* %x
  %root = call float @__nv_cbrtf(float %value)
  store float %root, float* %x
  ret void
}

declare float @__nv_cbrtf(float)

!nvvm.annotations = !{!0}
!0 = !{void (float*)* @root, !"kernel", i32 1}
