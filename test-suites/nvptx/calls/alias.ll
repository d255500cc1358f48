; An alias of a device function is declared with its prototype, and bound with .alias.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}

; CHECK: .visible .func (.param .b32 func_retval0) synonym
; CHECK: .visible .func (.param .b32 func_retval0) original(
; CHECK: .alias synonym, original;
@synonym = alias i32 (i32), ptr @original

define i32 @original(i32 %x) {
  ret i32 %x
}
