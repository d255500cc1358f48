; A call passes its arguments in order through .param space, and reads the result back from it.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; BUFFER: out i32[1]
; LAUNCH: caller<<<1, 1>>>(i32 50, out)
; EXPECT: out = 42

; CHECK-LABEL: .func (.param .b32 func_retval0) subtract(
; CHECK: sub.s32 [[DIFFERENCE:%r[0-9]+]],
; CHECK: st.param.b32 [func_retval0], [[DIFFERENCE]];
define internal i32 @subtract(i32 %a, i32 %b) noinline {
  %difference = sub i32 %a, %b
  ret i32 %difference
}

; CHECK-LABEL: .entry caller(
; CHECK-DAG: st.param.b32 [param0], {{%r[0-9]+}};
; CHECK-DAG: st.param.b32 [param1], 8;
; CHECK: call.uni (retval0), subtract, (param0, param1);
; CHECK: ld.param.b32 {{%r[0-9]+}}, [retval0];
define ptx_kernel void @caller(i32 %x, ptr %out) {
  %result = call i32 @subtract(i32 %x, i32 8)
  store i32 %result, ptr %out
  ret void
}
