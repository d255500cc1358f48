; A thread that exits does nothing more, while the rest of its warp carries on.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; BUFFER: out i32[4] = fill 0
; LAUNCH: evens<<<1, 4>>>(out)
; EXPECT: out = 1 0 1 0

; CHECK-LABEL: .entry evens(
; CHECK-DAG: exit;
; CHECK-DAG: st.global.b32 [{{%rd[0-9]+}}], 1;
define ptx_kernel void @evens(ptr %out) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %odd = trunc i32 %tid to i1
  br i1 %odd, label %leave, label %mark
leave:
  call void @llvm.nvvm.exit()
  br label %mark
mark:
  %out.tid = getelementptr i32, ptr %out, i32 %tid
  store i32 1, ptr %out.tid
  ret void
}
