; A "managed" annotation marks a variable, and no other, as unified memory.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}

; CHECK-DAG: .visible .global .attribute(.managed) .align 4 .u32 unified = 1;
; CHECK-DAG: .visible .global .align 4 .u32 device_only = 2;
@unified = addrspace(1) global i32 1
@device_only = addrspace(1) global i32 2

!nvvm.annotations = !{!0}
!0 = !{ptr addrspace(1) @unified, !"managed", i32 1}
