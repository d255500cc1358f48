; A short pointer is widened before it becomes generic, and narrowed after it comes back.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 -nvptx-short-ptr | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 -nvptx-short-ptr | %ptxas-verify -arch=sm_75 %}

; CHECK-LABEL: to_generic(
; CHECK-NEXT: .param .b32 to_generic_param_0
; CHECK: cvta.shared.u64 {{%rd[0-9]+}}, {{%rd[0-9]+}};
define ptr @to_generic(ptr addrspace(3) %shared) {
  %generic = addrspacecast ptr addrspace(3) %shared to ptr
  ret ptr %generic
}

; CHECK-LABEL: to_shared(
; CHECK: cvta.to.shared.u64 [[WIDE:%rd[0-9]+]],
; CHECK: cvt.u32.u64 [[SHORT:%r[0-9]+]], [[WIDE]];
; CHECK: st.param.b32 [func_retval0], [[SHORT]];
define ptr addrspace(3) @to_shared(ptr %generic) {
  %shared = addrspacecast ptr %generic to ptr addrspace(3)
  ret ptr addrspace(3) %shared
}
