; A byval argument that is only read is indexed in parameter space, with no local copy.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; BUFFER: out i32[4]
; LAUNCH: spread<<<1, 4>>>(i32[4] 11 22 33 44, out)
; EXPECT: out = 11 22 33 44

; CHECK-LABEL: .entry spread(
; CHECK-NEXT: .param .align 4 .b8 spread_param_0[16],
; CHECK-NOT: .local
; CHECK: ld.param.b32 {{%r[0-9]+}}, [{{%rd[0-9]+}}];
define ptx_kernel void @spread(ptr byval([4 x i32]) align 4 %table, ptr %out) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %table.tid = getelementptr i32, ptr %table, i32 %tid
  %value = load i32, ptr %table.tid
  %out.tid = getelementptr i32, ptr %out, i32 %tid
  store i32 %value, ptr %out.tid
  ret void
}
