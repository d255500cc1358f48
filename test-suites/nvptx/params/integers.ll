; Integer parameters of mixed widths keep their size and sign, with padding between them.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; BUFFER: out i64[4]
; LAUNCH: widen<<<1, 1>>>(i8 -2, i64 -5000000000, u16 65535, u8 1, out)
; EXPECT: out = -2 -5000000000 65535 1

; CHECK-LABEL: .entry widen(
; CHECK-NEXT: .param .u8 widen_param_0,
; CHECK-NEXT: .param .u64 widen_param_1,
; CHECK-NEXT: .param .u16 widen_param_2,
; CHECK-NEXT: .param .u8 widen_param_3,
; CHECK: ld.param.s8 {{.*}}, [widen_param_0];
define ptx_kernel void @widen(i8 %byte, i64 %long, i16 %short, i1 %flag, ptr %out) {
  %a = sext i8 %byte to i64
  %c = zext i16 %short to i64
  %d = zext i1 %flag to i64
  store i64 %a, ptr %out
  %out.1 = getelementptr i64, ptr %out, i32 1
  store i64 %long, ptr %out.1
  %out.2 = getelementptr i64, ptr %out, i32 2
  store i64 %c, ptr %out.2
  %out.3 = getelementptr i64, ptr %out, i32 3
  store i64 %d, ptr %out.3
  ret void
}
