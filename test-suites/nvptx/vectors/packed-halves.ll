; Eight halves load as four words, and are computed two at a time.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; BUFFER: data f16[8] = iota
; LAUNCH: square_plus_self<<<1, 1>>>(data)
; EXPECT: data = 0 2 6 12 20 30 42 56

; CHECK-LABEL: .entry square_plus_self(
; CHECK: ld.global.v4.b32
; CHECK-COUNT-4: fma.rn.f16x2
; CHECK: st.global.v4.b32
define ptx_kernel void @square_plus_self(ptr %data) {
  %x = load <8 x half>, ptr %data
  %result = call <8 x half> @llvm.fma.v8f16(<8 x half> %x, <8 x half> %x, <8 x half> %x)
  store <8 x half> %result, ptr %data
  ret void
}
