; Neighbouring scalar accesses merge into one wide access when their alignment allows.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; BUFFER: data i32[2] = 1 2
; LAUNCH: swap<<<1, 1>>>(data)
; EXPECT: data = 2 1

; CHECK-LABEL: .entry swap(
; CHECK: ld.global.{{b64|v2.b32}}
; CHECK-NOT: ld.global
; CHECK: st.global.{{b64|v2.b32}}
; CHECK-NOT: st.global
define ptx_kernel void @swap(ptr %data) {
  %next = getelementptr i32, ptr %data, i32 1
  %first = load i32, ptr %data, align 8
  %second = load i32, ptr %next, align 4
  store i32 %second, ptr %data, align 8
  store i32 %first, ptr %next, align 4
  ret void
}
