; From ISA 7.1, a pointer at an odd offset in an initialiser is spelt one masked byte at a time.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 -mattr=+ptx71 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 -mattr=+ptx71 | %ptxas-verify -arch=sm_75 %}

@target = addrspace(1) global i32 0

; CHECK: .u8 packed[9] = {7, 0xFF(target), 0xFF00(target),
; CHECK-SAME: 0xFF00000000000000(target)};
@packed = addrspace(1) global <{i8, ptr addrspace(1)}> <{i8 7, ptr addrspace(1) @target}>
