; A .loc that names an inlined function and its call site needs ISA 7.0.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 -mattr=+ptx70 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 -mattr=+ptx70 | %ptxas-verify -arch=sm_75 -lineinfo %}
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 -mattr=+ptx65 | not %ptxas-verify -arch=sm_75 -lineinfo 2>&1 | FileCheck %s --check-prefix=OLDER %}

; OLDER: 'Line information of inline functions' requires PTX ISA .version 7.0

; LLVM 22 never writes this form, so the test spells it out and has llc supply the header.
module asm ".file 1 \22k.c\22"
module asm ".section .debug_str { callee: .b8 102, 0 }"

; CHECK: .version 7.0
; CHECK: .loc 1 2 3, function_name callee, inlined_at 1 12 7
define ptx_kernel void @idle() {
  call void asm sideeffect ".loc 1 12 7", ""()
  call void asm sideeffect ".loc 1 2 3, function_name callee, inlined_at 1 12 7", ""()
  ret void
}
