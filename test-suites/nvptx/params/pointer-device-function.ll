; A device function's pointers are plain bits, since PTX allows .ptr on kernels only.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}

; CHECK-LABEL: .func clear(
; CHECK-NEXT: .param .b64 clear_param_0,
; CHECK-NEXT: .param .b64 clear_param_1
; CHECK: st.b32 [{{%rd[0-9]+}}], 0;
; CHECK: st.shared.b32 [{{%rd[0-9]+}}], 0;
define void @clear(ptr align 16 %generic, ptr addrspace(3) align 8 %shared) {
  store i32 0, ptr %generic
  store i32 0, ptr addrspace(3) %shared
  ret void
}
