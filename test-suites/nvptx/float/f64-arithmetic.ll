; f64 fma, division and square root are correctly rounded to 53 bits.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; With the double just below 1/3, the fused 3 * a - 1 is -2^-54.
; BUFFER: out f64[3]
; LAUNCH: precise<<<1, 1>>>(f64 0x1.5555555555555p-2, f64 3, out)
; EXPECT: out = -0x1p-54 0x1.c71c71c71c71cp-4 0x1.bb67ae8584caap0

; All three results round up in the first launch, and down in the second.
; LAUNCH: precise<<<1, 1>>>(f64 1.9, f64 5, out)
; EXPECT: out = 0x1.1000000000000p3 0x1.851eb851eb852p-2 0x1.1e3779b97f4a8p1
; LAUNCH: precise<<<1, 1>>>(f64 1.2, f64 3, out)
; EXPECT: out = 0x1.4ccccccccccccp1 0x1.9999999999999p-2 0x1.bb67ae8584caap0

; CHECK-LABEL: .entry precise(
; CHECK-DAG: fma.rn.f64 {{%rd[0-9]+}}, {{%rd[0-9]+}}, {{%rd[0-9]+}}, 0dBFF0000000000000;
; CHECK-DAG: div.rn.f64
; CHECK-DAG: sqrt.rn.f64
define ptx_kernel void @precise(double %a, double %b, ptr %out) {
  %residue = call double @llvm.fma.f64(double %a, double %b, double -1.0)
  %quotient = fdiv double %a, %b
  %root = call double @llvm.sqrt.f64(double %b)
  store double %residue, ptr %out
  %out.1 = getelementptr double, ptr %out, i32 1
  store double %quotient, ptr %out.1
  %out.2 = getelementptr double, ptr %out, i32 2
  store double %root, ptr %out.2
  ret void
}
