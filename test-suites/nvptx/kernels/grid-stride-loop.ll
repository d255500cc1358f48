; A grid-stride loop over %ctaid and %nctaid visits each element once, and none past the end.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; BUFFER: data i32[12] = iota
; LAUNCH: negate<<<2, 2>>>(data, i32 10)
; EXPECT: data = 0 -1 -2 -3 -4 -5 -6 -7 -8 -9 10 11

; CHECK-LABEL: .entry negate(
; CHECK-DAG: mov.u32 [[BLOCK:%r[0-9]+]], %ctaid.x;
; CHECK-DAG: mov.u32 [[SIZE:%r[0-9]+]], %ntid.x;
; CHECK-DAG: mov.u32 [[TID:%r[0-9]+]], %tid.x;
; CHECK-DAG: mov.u32 {{%r[0-9]+}}, %nctaid.x;
; CHECK-DAG: mad.lo.s32 {{%r[0-9]+}}, [[BLOCK]], [[SIZE]], [[TID]];
; CHECK: neg.s32
define ptx_kernel void @negate(ptr %data, i32 %count) {
entry:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %size = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %blocks = call i32 @llvm.nvvm.read.ptx.sreg.nctaid.x()
  %base = mul i32 %block, %size
  %first = add i32 %base, %tid
  %stride = mul i32 %blocks, %size
  br label %test
test:
  %i = phi i32 [%first, %entry], [%next, %body]
  %more = icmp slt i32 %i, %count
  br i1 %more, label %body, label %done
body:
  %data.i = getelementptr i32, ptr %data, i32 %i
  %x = load i32, ptr %data.i
  %negated = sub i32 0, %x
  store i32 %negated, ptr %data.i
  %next = add i32 %i, %stride
  br label %test
done:
  ret void
}
