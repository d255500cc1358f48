; The address of a grid constant escapes through cvta.param, with no local copy.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 -mattr=+ptx77 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 -mattr=+ptx77 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 -mattr=+ptx77 | %gpu-run %s %}

; BUFFER: out i32[1]
; LAUNCH: forward<<<1, 1>>>(i32[2] 5 6, out)
; EXPECT: out = 6

define i32 @second(ptr %pair) noinline {
  %pair.1 = getelementptr i32, ptr %pair, i32 1
  %value = load i32, ptr %pair.1
  ret i32 %value
}

; CHECK-LABEL: .entry forward(
; CHECK-NOT: .local
; CHECK: cvta.param.u64 [[GENERIC:%rd[0-9]+]],
; CHECK: st.param.b64 [param0], [[GENERIC]];
define ptx_kernel void @forward(ptr byval([2 x i32]) align 4 "nvvm.grid_constant" %pair, ptr %out) {
  %value = call i32 @second(ptr %pair)
  store i32 %value, ptr %out
  ret void
}
