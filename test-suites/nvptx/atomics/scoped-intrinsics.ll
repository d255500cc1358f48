; The scoped atomic intrinsics carry their block or system scope.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; BUFFER: in_block i32[1] = 0
; BUFFER: in_system i32[1] = 0
; LAUNCH: count<<<1, 48>>>(in_block, in_system)
; EXPECT: in_block = 48
; EXPECT: in_system = 96

; CHECK-LABEL: .entry count(
; CHECK: atom.cta.add.s32 {{%r[0-9]+}}, [{{%rd[0-9]+}}], 1;
; CHECK: atom.sys.add.s32 {{%r[0-9]+}}, [{{%rd[0-9]+}}], 2;
define ptx_kernel void @count(ptr %in_block, ptr %in_system) {
  call i32 @llvm.nvvm.atomic.add.gen.i.cta.i32.p0(ptr %in_block, i32 1)
  call i32 @llvm.nvvm.atomic.add.gen.i.sys.i32.p0(ptr %in_system, i32 2)
  ret void
}
