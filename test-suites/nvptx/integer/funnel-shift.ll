; A funnel shift is shf.wrap with the low word first, and its amount wraps at 32.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; BUFFER: out u32[2]
; LAUNCH: funnel<<<1, 1>>>(u32 0x11223344, u32 0xaabbccdd, u32 40, out)
; EXPECT: out = 0x223344aa 0x44aabbcc

; CHECK-LABEL: .entry funnel(
; CHECK-DAG: ld.param.b32 [[HIGH:%r[0-9]+]], [funnel_param_0];
; CHECK-DAG: ld.param.b32 [[LOW:%r[0-9]+]], [funnel_param_1];
; CHECK-DAG: shf.l.wrap.b32 {{%r[0-9]+}}, [[LOW]], [[HIGH]],
; CHECK-DAG: shf.r.wrap.b32 {{%r[0-9]+}}, [[LOW]], [[HIGH]],
define ptx_kernel void @funnel(i32 %high, i32 %low, i32 %amount, ptr %out) {
  %left = call i32 @llvm.fshl.i32(i32 %high, i32 %low, i32 %amount)
  %right = call i32 @llvm.fshr.i32(i32 %high, i32 %low, i32 %amount)
  store i32 %left, ptr %out
  %out.1 = getelementptr i32, ptr %out, i32 1
  store i32 %right, ptr %out.1
  ret void
}
