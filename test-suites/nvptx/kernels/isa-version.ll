; The header names the oldest ISA that has the SM, unless -mattr asks for a later one.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s --check-prefix=TURING
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_80 | FileCheck %s --check-prefix=AMPERE
; RUN: %if ptxas-sm_80 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_80 | %ptxas-verify -arch=sm_80 %}
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 -mattr=+ptx77 | FileCheck %s --check-prefix=CHOSEN
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 -mattr=+ptx77 | %ptxas-verify -arch=sm_75 %}

; TURING: .version 6.3
; TURING-NEXT: .target sm_75
; AMPERE: .version 7.0
; AMPERE-NEXT: .target sm_80
; CHOSEN: .version 7.7
; CHOSEN-NEXT: .target sm_75
define ptx_kernel void @empty() {
  ret void
}
