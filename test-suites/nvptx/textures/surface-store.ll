; A surface store takes its x in bytes and its y in rows.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; BUFFER: pixels u32[8] = fill 0
; SURFACE: canvas = pixels dims(4, 2)
; LAUNCH: plot<<<1, 1>>>(canvas, i32 8, i32 1, u32 99)
; EXPECT: pixels = 0 0 0 0 0 0 99 0

; CHECK-LABEL: .entry plot(
; CHECK: ld.param.b64 [[CANVAS:%rd[0-9]+]], [plot_param_0];
; CHECK: sust.b.2d.b32.trap [[[CANVAS]], {{{%r[0-9]+}}, {{%r[0-9]+}}}], {{{%r[0-9]+}}};
define ptx_kernel void @plot(i64 %canvas, i32 %x, i32 %y, i32 %colour) {
  call void @llvm.nvvm.sust.b.2d.i32.trap(i64 %canvas, i32 %x, i32 %y, i32 %colour)
  ret void
}
