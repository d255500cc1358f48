; A function may call itself, and is declared ahead of a kernel that calls it before its definition.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; BUFFER: out i32[1]
; LAUNCH: caller<<<1, 1>>>(i32 5, out)
; EXPECT: out = 120

; CHECK: .func (.param .b32 func_retval0) factorial
; CHECK-LABEL: .entry caller(
define ptx_kernel void @caller(i32 %n, ptr %out) {
  %result = call i32 @factorial(i32 %n)
  store i32 %result, ptr %out
  ret void
}

; CHECK: .func (.param .b32 func_retval0) factorial(
; CHECK: call.uni (retval0), factorial, (param0);
define internal i32 @factorial(i32 %n) {
  %last = icmp ult i32 %n, 2
  br i1 %last, label %base, label %step
base:
  ret i32 1
step:
  %smaller = sub i32 %n, 1
  %rest = call i32 @factorial(i32 %smaller)
  %product = mul i32 %n, %rest
  ret i32 %product
}
