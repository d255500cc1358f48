; va_arg reads its argument with ld.local, through an address that is generic.
; The caller passes its buffer's generic address, and the callee never converts it with
; cvta.to.local. The interpreter reports that; a GPU may drop the upper bits and hide it. The last
; RUN line shows it where no launch can run.
; XFAIL: *
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s

; BUFFER: out i32[1]
; LAUNCH: caller<<<1, 1>>>(i32 42, out)
; EXPECT: out = 42

; Either a generic load or a conversion would be right.
; CHECK-LABEL: .func (.param .b32 func_retval0) first(
; CHECK: {{ld\.[bu]32|cvta\.to\.local}}
; CHECK: ret;
define i32 @first(i32 %count, ...) noinline {
  %list = alloca ptr
  call void @llvm.va_start.p0(ptr %list)
  %value = va_arg ptr %list, i32
  call void @llvm.va_end.p0(ptr %list)
  ret i32 %value
}

; CHECK-LABEL: .entry caller(
define ptx_kernel void @caller(i32 %given, ptr %out) {
  %value = call i32 (i32, ...) @first(i32 1, i32 %given)
  store i32 %value, ptr %out
  ret void
}
