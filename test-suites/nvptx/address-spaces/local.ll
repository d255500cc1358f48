; An array that is indexed at run time lives in local memory, private to each thread.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; BUFFER: out i32[4]
; LAUNCH: private<<<1, 4>>>(i32 2, out)
; EXPECT: out = 0 0 9 0

; CHECK-LABEL: .entry private(
; CHECK: .local .align 4 .b8 __local_depot0[16];
; CHECK: st.local.b32 [{{%rd[0-9]+}}], 9;
; CHECK: ld.local.b32
define ptx_kernel void @private(i32 %index, ptr %out) {
  %array = alloca [4 x i32]
  store [4 x i32] zeroinitializer, ptr %array
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %array.tid = getelementptr i32, ptr %array, i32 %tid
  store i32 9, ptr %array.tid
  %array.index = getelementptr i32, ptr %array, i32 %index
  %value = load i32, ptr %array.index
  %out.tid = getelementptr i32, ptr %out, i32 %tid
  store i32 %value, ptr %out.tid
  ret void
}
