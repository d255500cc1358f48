; A kernel's accesses stay between its wait for the previous grid and its signal to the next.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_90 | FileCheck %s
; RUN: %if ptxas-sm_90 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_90 | %ptxas-verify -arch=sm_90 %}
; RUN: %if gpu-sm_90 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_90 | %gpu-run %s %}

; BUFFER: data i32[1] = 1
; LAUNCH: double<<<1, 1>>>(data)
; LAUNCH: double<<<1, 1>>>(data)
; EXPECT: data = 4

; CHECK-LABEL: .entry double(
; CHECK: griddepcontrol.wait;
; CHECK: ld.global.b32
; CHECK: st.global.b32
; CHECK: griddepcontrol.launch_dependents;
define ptx_kernel void @double(ptr %data) {
  call void @llvm.nvvm.griddepcontrol.wait()
  %old = load i32, ptr %data
  %new = shl i32 %old, 1
  store i32 %new, ptr %data
  call void @llvm.nvvm.griddepcontrol.launch.dependents()
  ret void
}
