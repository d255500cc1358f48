; Pointers in initialisers and structs take four bytes or eight, as the triple says.
; RUN: llc < %s -mtriple=nvptx -mcpu=sm_75 | FileCheck %s --check-prefix=PTR32
; RUN: %if ptxas-ptr32-sm_75 %{ llc < %s -mtriple=nvptx -mcpu=sm_75 | %ptxas-verify -arch=sm_75 -m32 %}
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s --check-prefix=PTR64
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}

; PTR32: .global .align 4 .u32 address = target;
; PTR64: .global .align 8 .u64 address = target;
@target = addrspace(1) global i32 0
@address = addrspace(1) global ptr addrspace(1) @target

; PTR32: .param .align 4 .b8 length_param_0[8]
; PTR32: ld.param.b32 {{%r[0-9]+}}, [length_param_0+4];
; PTR64: .param .align 8 .b8 length_param_0[16]
; PTR64: ld.param.b32 {{%r[0-9]+}}, [length_param_0+8];
define i32 @length({ptr, i32} %span) {
  %length = extractvalue {ptr, i32} %span, 1
  ret i32 %length
}
