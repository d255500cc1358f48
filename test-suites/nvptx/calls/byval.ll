; A byval argument is a copy: the callee's write does not reach the caller's array.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; BUFFER: data i32[3] = 1 2 0
; LAUNCH: caller<<<1, 1>>>(data, i32 0)
; EXPECT: data = 1 2 2
; LAUNCH: caller<<<1, 1>>>(data, i32 1)
; EXPECT: data = 1 2 99

; CHECK-LABEL: overwrite(
; CHECK-NEXT: .param .align 4 .b8 overwrite_param_0[8],
; CHECK: st.local.b32 [{{%rd[0-9]+}}], 99;
define i32 @overwrite(ptr byval([2 x i32]) align 4 %pair, i32 %index) noinline {
  %pair.index = getelementptr i32, ptr %pair, i32 %index
  store i32 99, ptr %pair.index
  %pair.1 = getelementptr i32, ptr %pair, i32 1
  %second = load i32, ptr %pair.1
  ret i32 %second
}

; CHECK-LABEL: .entry caller(
; CHECK-DAG: st.param.b32 [param0],
; CHECK-DAG: st.param.b32 [param0+4],
define ptx_kernel void @caller(ptr %data, i32 %index) {
  %result = call i32 @overwrite(ptr byval([2 x i32]) align 4 %data, i32 %index)
  %data.2 = getelementptr i32, ptr %data, i32 2
  store i32 %result, ptr %data.2
  ret void
}
