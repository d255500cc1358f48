; A global starts at its initial value, and keeps its value from one launch to the next.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; BUFFER: out i64[1]
; LAUNCH: next<<<1, 1>>>(out)
; EXPECT: out = 100
; LAUNCH: next<<<1, 1>>>(out)
; EXPECT: out = 101

; CHECK: .visible .global .align 8 .u64 ticket = 100;
@ticket = addrspace(1) global i64 100

; CHECK-LABEL: .entry next(
; CHECK: ld.global.b64 {{%rd[0-9]+}}, [ticket];
; CHECK: st.global.b64 [ticket],
define ptx_kernel void @next(ptr %out) {
  %old = load i64, ptr addrspace(1) @ticket
  %new = add i64 %old, 1
  store i64 %new, ptr addrspace(1) @ticket
  store i64 %old, ptr %out
  ret void
}
