; %tid and %ntid number the threads of a three-dimensional block, x fastest.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; Each thread stores the digits z, y, x.
; BUFFER: out i32[12]
; LAUNCH: coordinates<<<1, (3, 2, 2)>>>(out)
; EXPECT: out = 0 1 2 10 11 12 100 101 102 110 111 112

; CHECK-LABEL: .entry coordinates(
; CHECK-DAG: mov.u32 {{%r[0-9]+}}, %tid.x;
; CHECK-DAG: mov.u32 {{%r[0-9]+}}, %tid.y;
; CHECK-DAG: mov.u32 {{%r[0-9]+}}, %tid.z;
; CHECK-DAG: mov.u32 {{%r[0-9]+}}, %ntid.x;
; CHECK-DAG: mov.u32 {{%r[0-9]+}}, %ntid.y;
define ptx_kernel void @coordinates(ptr %out) {
  %x = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %y = call i32 @llvm.nvvm.read.ptx.sreg.tid.y()
  %z = call i32 @llvm.nvvm.read.ptx.sreg.tid.z()
  %width = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %height = call i32 @llvm.nvvm.read.ptx.sreg.ntid.y()
  %plane = mul i32 %z, %height
  %row = add i32 %plane, %y
  %start = mul i32 %row, %width
  %i = add i32 %start, %x
  %hundreds = mul i32 %z, 100
  %tens = mul i32 %y, 10
  %upper = add i32 %hundreds, %tens
  %digits = add i32 %upper, %x
  %out.i = getelementptr i32, ptr %out, i32 %i
  store i32 %digits, ptr %out.i
  ret void
}
