; Variadic arguments are packed into a buffer on the caller's stack, each at its own alignment.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; BUFFER: out i64[1]
; LAUNCH: caller<<<1, 1>>>(i32 2, i64 0x100000000, out)
; EXPECT: out = 0x100000002

; A va_list is a generic pointer to that buffer, which the callee reads for itself.
; CHECK-LABEL: .func (.param .b64 func_retval0) sum(
; CHECK-NEXT: .param .b32 sum_param_0,
; CHECK-NEXT: .param .b64 sum_param_1
define i64 @sum(i32 %count, ...) noinline {
  %list = alloca ptr
  call void @llvm.va_start.p0(ptr %list)
  %buffer = load ptr, ptr %list
  %small = load i32, ptr %buffer
  %buffer.1 = getelementptr i64, ptr %buffer, i32 1
  %large = load i64, ptr %buffer.1
  call void @llvm.va_end.p0(ptr %list)
  %wide = sext i32 %small to i64
  %sum = add i64 %wide, %large
  ret i64 %sum
}

; CHECK-LABEL: .entry caller(
; CHECK: .local .align 8 .b8 __local_depot1[16];
; CHECK: call.uni (retval0), sum, (param0, param1);
define ptx_kernel void @caller(i32 %small, i64 %large, ptr %out) {
  %sum = call i64 (i32, ...) @sum(i32 2, i32 %small, i64 %large)
  store i64 %sum, ptr %out
  ret void
}
