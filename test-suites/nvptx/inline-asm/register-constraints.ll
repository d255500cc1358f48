; The h, r, l, f and d constraints each pick a register of the right width.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; BUFFER: out f64[1]
; LAUNCH: chain<<<1, 1>>>(i16 -300, out)
; EXPECT: out = 90000

; CHECK-LABEL: .entry chain(
; CHECK: cvt.s32.s16 [[WORD:%r[0-9]+]], {{%rs[0-9]+}};
; CHECK: mul.wide.s32 [[LONG:%rd[0-9]+]], [[WORD]], [[WORD]];
; CHECK: cvt.rn.f32.s64 [[FLOAT:%r[0-9]+]], [[LONG]];
; CHECK: cvt.f64.f32 {{%rd[0-9]+}}, [[FLOAT]];
define ptx_kernel void @chain(i16 %short, ptr %out) {
  %word = call i32 asm "cvt.s32.s16 $0, $1;", "=r,h"(i16 %short)
  %long = call i64 asm "mul.wide.s32 $0, $1, $1;", "=l,r"(i32 %word)
  %float = call float asm "cvt.rn.f32.s64 $0, $1;", "=f,l"(i64 %long)
  %double = call double asm "cvt.f64.f32 $0, $1;", "=d,f"(float %float)
  store double %double, ptr %out
  ret void
}
