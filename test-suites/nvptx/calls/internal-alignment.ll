; An internal function's aggregate is aligned to 16 for vector access; an exported one keeps the ABI's.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}

; CHECK: .func (.param .b32 func_retval0) hidden(
; CHECK-NEXT: .param .align 16 .b8 hidden_param_0[16]
define internal i32 @hidden([4 x i32] %words) noinline {
  %last = extractvalue [4 x i32] %words, 3
  ret i32 %last
}

; CHECK: .visible .func (.param .b32 func_retval0) exported(
; CHECK-NEXT: .param .align 4 .b8 exported_param_0[16]
; CHECK: st.param.v4.b32 [param0],
define i32 @exported([4 x i32] %words) {
  %last = call i32 @hidden([4 x i32] %words)
  ret i32 %last
}
