; An ISA that predates the SM is refused, rather than written into a header that no ptxas takes.
; RUN: not llc < %s -mtriple=nvptx64 -mcpu=sm_90 -mattr=+ptx70 2>&1 | FileCheck %s

; CHECK: PTX version 7.0 does not support target 'sm_90'
define ptx_kernel void @empty() {
  ret void
}
