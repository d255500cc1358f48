; From ISA 7.3, an array of run-time size is allocated on the stack with alloca.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 -mattr=+ptx73 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 -mattr=+ptx73 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 -mattr=+ptx73 | %gpu-run %s %}

; BUFFER: out i32[4]
; LAUNCH: sized<<<1, 4>>>(i32 4, out)
; EXPECT: out = 0 1 2 3

; CHECK-LABEL: .entry sized(
; CHECK: alloca.u64 [[ARRAY:%rd[0-9]+]], {{%rd[0-9]+}}, 16;
; CHECK: add.s64 [[SLOT:%rd[0-9]+]], [[ARRAY]],
; CHECK: st.local.b32 [[[SLOT]]],
define ptx_kernel void @sized(i32 %count, ptr %out) {
  %array = alloca i32, i32 %count, align 16
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %slot = getelementptr i32, ptr %array, i32 %tid
  store volatile i32 %tid, ptr %slot
  %value = load volatile i32, ptr %slot
  %out.tid = getelementptr i32, ptr %out, i32 %tid
  store i32 %value, ptr %out.tid
  ret void
}
