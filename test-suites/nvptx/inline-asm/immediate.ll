; The n constraint prints a constant in place, here the truth table of a three-way majority.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; BUFFER: out u32[1]
; LAUNCH: majority<<<1, 1>>>(u32 0xff00, u32 0xf0f0, u32 0x0ff0, out)
; EXPECT: out = 0xfff0

; CHECK-LABEL: .entry majority(
; CHECK: lop3.b32 {{%r[0-9]+}}, {{%r[0-9]+}}, {{%r[0-9]+}}, {{%r[0-9]+}}, 232;
define ptx_kernel void @majority(i32 %a, i32 %b, i32 %c, ptr %out) {
  %most = call i32 asm "lop3.b32 $0, $1, $2, $3, $4;", "=r,r,r,r,n"(i32 %a, i32 %b, i32 %c, i32 232)
  store i32 %most, ptr %out
  ret void
}
