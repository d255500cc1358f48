; A function stays a .func with no annotation, or with "kernel" set to 0.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}

; CHECK-NOT: .entry
; CHECK: .visible .func (.param .b32 func_retval0) plain(
define i32 @plain(i32 %x) {
  ret i32 %x
}

; CHECK: .visible .func explicit_convention()
define ptx_device void @explicit_convention() {
  ret void
}

; CHECK: .visible .func switched_off()
; CHECK-NOT: .entry
define void @switched_off() {
  ret void
}

!nvvm.annotations = !{!0}
!0 = !{ptr @switched_off, !"kernel", i32 0}
