; A kernel prints by calling vprintf, with generic pointers to its format and its packed arguments.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s | FileCheck %s --check-prefix=PRINTED %}

; LAUNCH: greet<<<1, 1>>>(i32 42)
; PRINTED: answer 42

; CHECK: .extern .func (.param .b32 func_retval0) vprintf
declare i32 @vprintf(ptr, ptr)
@format = private addrspace(1) constant [11 x i8] c"answer %d\0A\00"

; CHECK-LABEL: .entry greet(
; CHECK: cvta.global.u64
; CHECK: call.uni (retval0), vprintf, (param0, param1);
define ptx_kernel void @greet(i32 %value) {
  %arguments = alloca i32, align 8
  store i32 %value, ptr %arguments
  call i32 @vprintf(ptr addrspacecast (ptr addrspace(1) @format to ptr), ptr %arguments)
  ret void
}
