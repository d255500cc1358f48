; Local symbols are renamed where PTX forbids their characters, while a mangled kernel name is kept.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; BUFFER: out i32[1]
; LAUNCH: _Z4readPi<<<1, 1>>>(out)
; EXPECT: out = 7

; CHECK: .global .align 4 .u32 [[NAME:counter[_$]+1]] = 7;
@counter.1 = internal addrspace(1) global i32 7

; CHECK: .entry _Z4readPi(
; CHECK: ld.global.b32 {{%r[0-9]+}}, [[[NAME]]];
define ptx_kernel void @_Z4readPi(ptr %out) {
  %value = load i32, ptr addrspace(1) @counter.1
  store i32 %value, ptr %out
  ret void
}
