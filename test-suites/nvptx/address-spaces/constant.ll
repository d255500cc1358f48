; A table in the constant space is read with ld.const, at a different index in each thread.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; BUFFER: out i16[4]
; LAUNCH: look_up<<<1, 4>>>(out)
; EXPECT: out = 1 -1 256 1000

; CHECK: .const .align 2 .b8 table[8] = {1, 0, 255, 255, 0, 1, 232, 3};
@table = addrspace(4) constant [4 x i16] [i16 1, i16 -1, i16 256, i16 1000]

; CHECK-LABEL: .entry look_up(
; CHECK: ld.const.b16
define ptx_kernel void @look_up(ptr %out) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %table.tid = getelementptr i16, ptr addrspace(4) @table, i32 %tid
  %entry = load i16, ptr addrspace(4) %table.tid
  %out.tid = getelementptr i16, ptr %out, i32 %tid
  store i16 %entry, ptr %out.tid
  ret void
}
