; At -O0 a kernel keeps its stack slots and generic accesses, and still computes the same.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 -O0 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 -O0 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 -O0 | %gpu-run %s %}

; BUFFER: out i32[1]
; LAUNCH: square<<<1, 1>>>(out, i32 -12)
; EXPECT: out = 144

; CHECK-LABEL: .entry square(
; CHECK: .local .align 4 .b8 __local_depot0[4];
; CHECK: cvta.local.u64 %SP, %SPL;
; CHECK: st.b32 [%SP], {{%r[0-9]+}};
; CHECK: ld.b32 [[X:%r[0-9]+]], [%SP];
; CHECK: mul.lo.s32 {{%r[0-9]+}}, [[X]], [[X]];
define ptx_kernel void @square(ptr %out, i32 %argument) {
  %slot = alloca i32
  store i32 %argument, ptr %slot
  br label %body
body:
  %x = load i32, ptr %slot
  %square = mul i32 %x, %x
  store i32 %square, ptr %out
  ret void
}
