; From ISA 6.4, a device function that never returns says so with .noreturn.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 -mattr=+ptx64 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 -mattr=+ptx64 | %ptxas-verify -arch=sm_75 %}

; CHECK-LABEL: .func fail()
; CHECK-NEXT: .noreturn
; CHECK: trap;
define void @fail() noreturn {
  call void @llvm.trap()
  unreachable
}
