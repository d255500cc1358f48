; From ISA 8.3, the q constraint hands an i128 to asm in one .b128 register.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 -mattr=+ptx83 | FileCheck %s
; RUN: %if ptxas-sm_75 && ptxas-isa-8.3 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 -mattr=+ptx83 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 && ptxas-isa-8.3 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 -mattr=+ptx83 | %gpu-run %s %}

; BUFFER: out u64[1]
; LAUNCH: high_word<<<1, 1>>>(u64[2] 1 2, out)
; EXPECT: out = 2

; CHECK-LABEL: .entry high_word(
; CHECK: mov.b128 [[WIDE:%rq[0-9]+]], {{{%rd[0-9]+}}, {{%rd[0-9]+}}};
; CHECK: mov.b128 {low, {{%rd[0-9]+}}}, [[WIDE]];
define ptx_kernel void @high_word(i128 %x, ptr %out) {
  %high = call i64 asm "{ .reg .b64 low; mov.b128 {low, $0}, $1; }", "=l,q"(i128 %x)
  store i64 %high, ptr %out
  ret void
}
