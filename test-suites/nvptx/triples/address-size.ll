; The triple alone sets the address size, and with it the width of pointers and their arithmetic.
; RUN: llc < %s -mtriple=nvptx-nvidia-cuda -mcpu=sm_75 | FileCheck %s --check-prefix=PTR32
; RUN: %if ptxas-ptr32-sm_75 %{ llc < %s -mtriple=nvptx-nvidia-cuda -mcpu=sm_75 | %ptxas-verify -arch=sm_75 -m32 %}
; RUN: llc < %s -mtriple=nvptx64-nvidia-cuda -mcpu=sm_75 | FileCheck %s --check-prefix=PTR64
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64-nvidia-cuda -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64-nvidia-cuda -mcpu=sm_75 | %gpu-run %s %}

; BUFFER: out i32[3] = fill 0
; LAUNCH: mark<<<1, 1>>>(out, i32 2)
; EXPECT: out = 0 0 1

; PTR32: .address_size 32
; PTR32: .param .u32 .ptr .align 1 mark_param_0,
; PTR32: cvta.to.global.u32
; PTR32: st.global.b32 [{{%r[0-9]+}}], 1;
; PTR64: .address_size 64
; PTR64: .param .u64 .ptr .align 1 mark_param_0,
; PTR64: cvta.to.global.u64
; PTR64: st.global.b32 [{{%rd[0-9]+}}], 1;
define ptx_kernel void @mark(ptr %out, i32 %i) {
  %out.i = getelementptr i32, ptr %out, i32 %i
  store i32 1, ptr %out.i
  ret void
}
