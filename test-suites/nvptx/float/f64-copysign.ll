; PTX's copysign takes the sign first, the reverse of the intrinsic.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; BUFFER: out f64[1]
; LAUNCH: signed<<<1, 1>>>(f64 7, f64 -2, out)
; EXPECT: out = -7

; CHECK-LABEL: .entry signed(
; CHECK-DAG: ld.param.b64 [[MAGNITUDE:%rd[0-9]+]], [signed_param_0];
; CHECK-DAG: ld.param.b64 [[SIGN:%rd[0-9]+]], [signed_param_1];
; CHECK: copysign.f64 {{%rd[0-9]+}}, [[SIGN]], [[MAGNITUDE]];
define ptx_kernel void @signed(double %magnitude, double %sign, ptr %out) {
  %result = call double @llvm.copysign.f64(double %magnitude, double %sign)
  store double %result, ptr %out
  ret void
}
