; An array of run-time size is an error before ISA 7.3, and the message says what it needs.
; RUN: not llc < %s -mtriple=nvptx64 -mcpu=sm_75 2>&1 | FileCheck %s

; CHECK: error: {{.*}}dynamic alloca introduced in PTX ISA version 7.3
declare void @use(ptr)

define void @sized(i32 %count) {
  %array = alloca i32, i32 %count
  call void @use(ptr %array)
  ret void
}
