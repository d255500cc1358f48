; Only the CUDA triple may assume that a kernel's generic pointer is global.
; RUN: llc < %s -mtriple=nvptx64-nvidia-cuda -mcpu=sm_75 | FileCheck %s --check-prefix=CUDA
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64-nvidia-cuda -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64-nvidia-cuda -mcpu=sm_75 | %gpu-run %s %}
; RUN: llc < %s -mtriple=nvptx64-nvidia-nvcl -mcpu=sm_75 | FileCheck %s --check-prefix=OPENCL
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64-nvidia-nvcl -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64-nvidia-nvcl -mcpu=sm_75 | %gpu-run %s %}

; BUFFER: data i32[1] = 41
; LAUNCH: increment<<<1, 1>>>(data)
; EXPECT: data = 42

; CUDA: cvta.to.global.u64 [[DATA:%rd[0-9]+]],
; CUDA: ld.global.b32 {{%r[0-9]+}}, [[[DATA]]];
; CUDA: st.global.b32 [[[DATA]]],
; OPENCL: ld.param.b64 [[DATA:%rd[0-9]+]], [increment_param_0];
; OPENCL-NEXT: ld.b32 {{%r[0-9]+}}, [[[DATA]]];
; OPENCL: st.b32 [[[DATA]]],
define ptx_kernel void @increment(ptr %data) {
  %old = load i32, ptr %data
  %new = add i32 %old, 1
  store i32 %new, ptr %data
  ret void
}
