; A call into libdevice is resolved and inlined, and the rest of the library is left out.
; REQUIRES: nvvm-libdevice
; RUN: %nvvm < %s -arch=compute_75 --stamp-ir-version --libdevice | FileCheck %s
; RUN: %if ptxas-sm_75 %{ %nvvm < %s -arch=compute_75 --stamp-ir-version --libdevice | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ %nvvm < %s -arch=compute_75 --stamp-ir-version --libdevice | %gpu-run %s %}

; BUFFER: x f32[4] = 1 8 -27 1000
; LAUNCH: roots<<<1, 4>>>(x)
; EXPECT: x = 1 2 -3 10 ulp=1

target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-i128:128:128-f32:32:32-f64:64:64-v16:16:16-v32:32:32-v64:64:64-v128:128:128-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

; CHECK-NOT: .func
; CHECK: .entry roots(
; CHECK: lg2.approx
; CHECK-NOT: .func
define void @roots(float* %x) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %element = getelementptr float, float* %x, i32 %tid
  %value = load float, float* %element
  %root = call float @__nv_cbrtf(float %value)
  store float %root, float* %element
  ret void
}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
declare float @__nv_cbrtf(float)

!nvvm.annotations = !{!0}
!0 = !{void (float*)* @roots, !"kernel", i32 1}
