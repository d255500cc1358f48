; A memory clobber makes the compiler reload what it had just stored.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; BUFFER: data i32[2]
; LAUNCH: reload<<<1, 1>>>(data)
; EXPECT: data = 2 2

; CHECK-LABEL: .entry reload(
; CHECK: st.global.b32 [[[DATA:%rd[0-9]+]]], 1;
; CHECK: st.global.u32 [[[DATA]]], 2;
; CHECK: ld.global.b32 {{%r[0-9]+}}, [[[DATA]]];
define ptx_kernel void @reload(ptr addrspace(1) %data) {
  store i32 1, ptr addrspace(1) %data
  call void asm sideeffect "st.global.u32 [$0], 2;", "l,~{memory}"(ptr addrspace(1) %data)
  %value = load i32, ptr addrspace(1) %data
  %data.1 = getelementptr i32, ptr addrspace(1) %data, i32 1
  store i32 %value, ptr addrspace(1) %data.1
  ret void
}
