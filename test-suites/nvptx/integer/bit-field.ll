; A shift followed by a mask folds into one bfe.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; The top bit of the field is set, and must not spread.
; BUFFER: out u32[1]
; LAUNCH: field<<<1, 1>>>(u32 0x12abc678, out)
; EXPECT: out = 0xabc

; CHECK-LABEL: .entry field(
; CHECK-NOT: shr.
; CHECK: bfe.u32 [[FIELD:%r[0-9]+]], {{%r[0-9]+}}, 12, 12;
; CHECK: st.global.b32 [{{%rd[0-9]+}}], [[FIELD]];
define ptx_kernel void @field(i32 %x, ptr %out) {
  %shifted = lshr i32 %x, 12
  %field = and i32 %shifted, 4095
  store i32 %field, ptr %out
  ret void
}
