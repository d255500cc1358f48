; Each IR linkage of a variable maps to its PTX linking directive.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}

; CHECK-DAG: .extern .global .align 4 .u32 imported;
@imported = external addrspace(1) global i32

; CHECK-DAG: .visible .global .align 64 .u32 exported = 1;
@exported = addrspace(1) global i32 1, align 64

; CHECK-DAG: .weak .global .align 4 .u32 replaceable = 2;
@replaceable = weak addrspace(1) global i32 2

; CHECK-DAG: .common .global .align 4 .u32 tentative;
@tentative = common addrspace(1) global i32 0

; CHECK-DAG: {{^}}.global .align 4 .u32 hidden = 3;
@hidden = internal addrspace(1) global i32 3
