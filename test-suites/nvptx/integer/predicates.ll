; Logic on i1 stays in predicate registers until a select needs the value.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; The two orders disagree when exactly one operand is negative.
; BUFFER: a i32[4] = 1 -1 1 -2
; BUFFER: b i32[4] = 2 2 -2 -1
; LAUNCH: disagree<<<1, 4>>>(a, b)
; EXPECT: a = 20 10 10 20

; CHECK-LABEL: .entry disagree(
; CHECK-DAG: setp.lt.s32 [[SIGNED:%p[0-9]+]],
; CHECK-DAG: setp.lt.u32 [[UNSIGNED:%p[0-9]+]],
; CHECK: xor.pred [[DIFFER:%p[0-9]+]], [[SIGNED]], [[UNSIGNED]];
; CHECK: selp.b32 {{%r[0-9]+}}, 10, 20, [[DIFFER]];
define ptx_kernel void @disagree(ptr %a, ptr %b) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %a.tid = getelementptr i32, ptr %a, i32 %tid
  %x = load i32, ptr %a.tid
  %b.tid = getelementptr i32, ptr %b, i32 %tid
  %y = load i32, ptr %b.tid
  %signed = icmp slt i32 %x, %y
  %unsigned = icmp ult i32 %x, %y
  %differ = xor i1 %signed, %unsigned
  %result = select i1 %differ, i32 10, i32 20
  store i32 %result, ptr %a.tid
  ret void
}
