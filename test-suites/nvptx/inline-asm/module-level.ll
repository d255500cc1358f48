; Module-level asm comes after the header and before the functions, so a kernel can use what it declares.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; BUFFER: out i32[1]
; LAUNCH: read<<<1, 1>>>(out)
; EXPECT: out = 77

; CHECK: .address_size 64
; CHECK: .global .u32 from_asm = 77;
module asm ".global .u32 from_asm = 77;"

; CHECK-LABEL: .entry read(
; CHECK: ld.global.u32 {{%r[0-9]+}}, [from_asm];
define ptx_kernel void @read(ptr %out) {
  %value = call i32 asm sideeffect "ld.global.u32 $0, [from_asm];", "=r"()
  store i32 %value, ptr %out
  ret void
}
