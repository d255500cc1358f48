; An argument or result narrower than 32 bits travels in a whole word, extended as its attribute says.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; BUFFER: out i32[1]
; LAUNCH: caller<<<1, 1>>>(i8 -100, out)
; EXPECT: out = -50

; CHECK-LABEL: .func (.param .b32 func_retval0) halve(
; CHECK-NEXT: .param .b32 halve_param_0
; CHECK: ld.param.s8
; CHECK: st.param.b32 [func_retval0],
define signext i8 @halve(i8 signext %x) noinline {
  %half = ashr i8 %x, 1
  ret i8 %half
}

; CHECK-LABEL: .entry caller(
; CHECK: .param .b32 param0;
define ptx_kernel void @caller(i8 %x, ptr %out) {
  %half = call signext i8 @halve(i8 signext %x)
  %wide = sext i8 %half to i32
  store i32 %wide, ptr %out
  ret void
}
