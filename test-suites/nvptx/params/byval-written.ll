; A byval argument that is written is first copied, so that each thread changes only its own.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; Thread t clears element t, then all read element 2.
; BUFFER: out i32[4]
; LAUNCH: clear_one<<<1, 4>>>(i32[4] 11 22 33 44, out)
; EXPECT: out = 33 33 0 33

; CHECK-LABEL: .entry clear_one(
; CHECK: .local .align 4 .b8 __local_depot0[16];
; CHECK: st.local.b32 [{{%rd[0-9]+}}], 0;
; CHECK: ld.local.b32
define ptx_kernel void @clear_one(ptr byval([4 x i32]) align 4 %table, ptr %out) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %table.tid = getelementptr i32, ptr %table, i32 %tid
  store i32 0, ptr %table.tid
  %table.2 = getelementptr i32, ptr %table, i32 2
  %value = load i32, ptr %table.2
  %out.tid = getelementptr i32, ptr %out, i32 %tid
  store i32 %value, ptr %out.tid
  ret void
}
