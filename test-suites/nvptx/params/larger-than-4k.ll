; From ISA 8.1, a kernel may take more than 4 KiB of parameters.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 -mattr=+ptx81 | FileCheck %s
; RUN: %if ptxas-sm_75 && ptxas-isa-8.1 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 -mattr=+ptx81 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 && ptxas-isa-8.1 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 -mattr=+ptx81 | %gpu-run %s %}

; BUFFER: out i32[1]
; LAUNCH: last<<<1, 1>>>(i32[2048] iota, out)
; EXPECT: out = 2047

; CHECK-LABEL: .entry last(
; CHECK-NEXT: .param .align 4 .b8 last_param_0[8192],
; CHECK: ld.param.b32 {{%r[0-9]+}}, [last_param_0+8188];
define ptx_kernel void @last(ptr byval([2048 x i32]) align 4 %table, ptr %out) {
  %table.2047 = getelementptr i32, ptr %table, i32 2047
  %value = load i32, ptr %table.2047
  store i32 %value, ptr %out
  ret void
}
