; An aligned vector of four words moves in one access each way.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; BUFFER: data i32[8] = iota
; LAUNCH: reverse<<<1, 2>>>(data)
; EXPECT: data = 3 2 1 0 7 6 5 4

; CHECK-LABEL: .entry reverse(
; CHECK: ld.global.v4.b32 {[[A:%r[0-9]+]], [[B:%r[0-9]+]], [[C:%r[0-9]+]], [[D:%r[0-9]+]]}, [[[ADDRESS:%rd[0-9]+]]];
; CHECK: st.global.v4.b32 [[[ADDRESS]]], {[[D]], [[C]], [[B]], [[A]]};
define ptx_kernel void @reverse(ptr %data) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %data.tid = getelementptr <4 x i32>, ptr %data, i32 %tid
  %words = load <4 x i32>, ptr %data.tid
  %reversed = shufflevector <4 x i32> %words, <4 x i32> poison, <4 x i32> <i32 3, i32 2, i32 1, i32 0>
  store <4 x i32> %reversed, ptr %data.tid
  ret void
}
