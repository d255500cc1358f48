; A negative number in a debug section needs ISA 7.5.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 -mattr=+ptx75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 -mattr=+ptx75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 -mattr=+ptx74 | not %ptxas-verify -arch=sm_75 2>&1 | FileCheck %s --check-prefix=OLDER %}

; OLDER: 'Negative numbers in dwarf section' requires PTX ISA .version 7.5

; CHECK: .version 7.5
; CHECK: .b8 -2
module asm ".section .debug_str { .b8 -2, 0 }"

define ptx_kernel void @idle() {
  ret void
}
