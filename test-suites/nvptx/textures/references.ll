; Annotated globals are declared as .texref and .surfref, and instructions use them by name.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}

; CHECK-DAG: .global .texref picture;
; CHECK-DAG: .global .surfref canvas;
@picture = addrspace(1) global i64 0
@canvas = addrspace(1) global i64 0

; CHECK-LABEL: paint(
; CHECK: tex.1d.v4.s32.s32 {{{.*}}}, [picture, {{{%r[0-9]+}}}];
; CHECK: sust.b.1d.b32.trap [canvas, {{{%r[0-9]+}}}], {{{%r[0-9]+}}};
define void @paint(i32 %x) {
  %picture = call i64 @llvm.nvvm.texsurf.handle.internal.p1(ptr addrspace(1) @picture)
  %canvas = call i64 @llvm.nvvm.texsurf.handle.internal.p1(ptr addrspace(1) @canvas)
  %texel = call {i32, i32, i32, i32} @llvm.nvvm.tex.unified.1d.v4s32.s32(i64 %picture, i32 %x)
  %red = extractvalue {i32, i32, i32, i32} %texel, 0
  %offset = shl i32 %x, 2
  call void @llvm.nvvm.sust.b.1d.i32.trap(i64 %canvas, i32 %offset, i32 %red)
  ret void
}

!nvvm.annotations = !{!0, !1}
!0 = !{ptr addrspace(1) @picture, !"texture", i32 1}
!1 = !{ptr addrspace(1) @canvas, !"surface", i32 1}
