; A global with no address space is moved to the global space, and zero-initialised there.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; BUFFER: out i32[1]
; LAUNCH: read<<<1, 1>>>(out)
; EXPECT: out = 0

; CHECK: .global .align 4 .u32 plain;
@plain = global i32 0

; CHECK-LABEL: .entry read(
; CHECK: ld.global.b32 {{%r[0-9]+}}, [plain];
define ptx_kernel void @read(ptr %out) {
  %value = load i32, ptr @plain
  store i32 %value, ptr %out
  ret void
}
