; One asm statement may update several operands in place, each tied to its input.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; BUFFER: out u32[2]
; LAUNCH: increment<<<1, 1>>>(u32 0xffffffff, u32 6, out)
; EXPECT: out = 0 7

; CHECK-LABEL: .entry increment(
; CHECK: add.cc.u32 [[LOW:%r[0-9]+]], {{%r[0-9]+}}, 1; addc.u32 [[HIGH:%r[0-9]+]], {{%r[0-9]+}}, 0;
; CHECK-DAG: st.global.b32 [{{%rd[0-9]+}}], [[LOW]];
; CHECK-DAG: st.global.b32 [{{%rd[0-9]+}}+4], [[HIGH]];
define ptx_kernel void @increment(i32 %low, i32 %high, ptr %out) {
  %sum = call {i32, i32} asm "add.cc.u32 $0, $0, 1; addc.u32 $1, $1, 0;", "=r,=r,0,1"(i32 %low, i32 %high)
  store {i32, i32} %sum, ptr %out
  ret void
}
