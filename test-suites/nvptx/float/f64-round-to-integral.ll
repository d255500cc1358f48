; floor, ceil, trunc and roundeven are conversions from f64 to itself, and keep the sign of zero.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; BUFFER: out f64[4]
; LAUNCH: integral<<<1, 1>>>(f64 -0.5, out)
; EXPECT: out = -1 -0.0 -0.0 -0.0
; LAUNCH: integral<<<1, 1>>>(f64 3.5, out)
; EXPECT: out = 3 4 3 4

; CHECK-LABEL: .entry integral(
; CHECK-DAG: cvt.rmi.f64.f64
; CHECK-DAG: cvt.rpi.f64.f64
; CHECK-DAG: cvt.rzi.f64.f64
; CHECK-DAG: cvt.rni.f64.f64
define ptx_kernel void @integral(double %x, ptr %out) {
  %floor = call double @llvm.floor.f64(double %x)
  %ceil = call double @llvm.ceil.f64(double %x)
  %trunc = call double @llvm.trunc.f64(double %x)
  %even = call double @llvm.roundeven.f64(double %x)
  store double %floor, ptr %out
  %out.1 = getelementptr double, ptr %out, i32 1
  store double %ceil, ptr %out.1
  %out.2 = getelementptr double, ptr %out, i32 2
  store double %trunc, ptr %out.2
  %out.3 = getelementptr double, ptr %out, i32 3
  store double %even, ptr %out.3
  ret void
}
