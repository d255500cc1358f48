; -ftz=1 reaches into libdevice, whose functions then flush subnormal numbers too.
; REQUIRES: nvvm-libdevice
; RUN: %nvvm < %s -arch=compute_75 --stamp-ir-version --libdevice -ftz=1 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ %nvvm < %s -arch=compute_75 --stamp-ir-version --libdevice -ftz=1 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ %nvvm < %s -arch=compute_75 --stamp-ir-version --libdevice -ftz=1 | %gpu-run %s %}
; RUN: %nvvm < %s -arch=compute_75 --stamp-ir-version --libdevice -ftz=0 | FileCheck %s --check-prefix=EXACT
; RUN: %if ptxas-sm_75 %{ %nvvm < %s -arch=compute_75 --stamp-ir-version --libdevice -ftz=0 | %ptxas-verify -arch=sm_75 %}

; The ceiling of the smallest subnormal number would be 1.
; BUFFER: x f32[1] = 0x00000001
; LAUNCH: ceiling<<<1, 1>>>(x)
; EXPECT: x = 0

target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-i128:128:128-f32:32:32-f64:64:64-v16:16:16-v32:32:32-v64:64:64-v128:128:128-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

; CHECK: cvt.rpi.ftz.f32.f32
; EXACT: cvt.rpi.f32.f32
define void @ceiling(float* %x) {
  %value = load float, float* %x
  %ceiling = call float @__nv_ceilf(float %value)
  store float %ceiling, float* %x
  ret void
}

declare float @__nv_ceilf(float)

!nvvm.annotations = !{!0}
!0 = !{void (float*)* @ceiling, !"kernel", i32 1}
