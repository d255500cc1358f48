; From ISA 8.8, sm_100 moves 32 aligned bytes of global memory in one access.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_100 -mattr=+ptx88 | FileCheck %s
; RUN: %if ptxas-sm_100 && ptxas-isa-8.8 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_100 -mattr=+ptx88 | %ptxas-verify -arch=sm_100 %}
; RUN: %if gpu-sm_100 && ptxas-isa-8.8 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_100 -mattr=+ptx88 | %gpu-run %s %}

; BUFFER: from i32[8] = iota
; BUFFER: to i32[8]
; LAUNCH: copy<<<1, 1>>>(from, to)
; EXPECT: to = iota

; CHECK-LABEL: .entry copy(
; CHECK: ld.global.{{v8.b32|v4.b64}}
; CHECK: st.global.{{v8.b32|v4.b64}}
define ptx_kernel void @copy(ptr %from, ptr %to) {
  %words = load <8 x i32>, ptr %from, align 32
  store <8 x i32> %words, ptr %to, align 32
  ret void
}
