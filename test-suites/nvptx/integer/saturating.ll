; Saturating addition and subtraction stop at the ends of the range.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; BUFFER: out u32[2]
; LAUNCH: saturate<<<1, 1>>>(u32 0x70000000, u32 0x7f000000, out)
; EXPECT: out = 0x7fffffff 0
; LAUNCH: saturate<<<1, 1>>>(u32 5, u32 3, out)
; EXPECT: out = 8 2

; The sum takes its operands as signed, and the difference as unsigned.
; LAUNCH: saturate<<<1, 1>>>(u32 0x80000001, u32 0xfffffff0, out)
; EXPECT: out = 0x80000000 0
; LAUNCH: saturate<<<1, 1>>>(u32 0xffffffff, u32 3, out)
; EXPECT: out = 2 0xfffffffc
; LAUNCH: saturate<<<1, 1>>>(u32 1, u32 0xfffffffe, out)
; EXPECT: out = 0xffffffff 0

; CHECK-LABEL: .entry saturate(
; CHECK-DAG: add.s32
; CHECK-DAG: selp.b32
; CHECK-DAG: max.u32
define ptx_kernel void @saturate(i32 %a, i32 %b, ptr %out) {
  %sum = call i32 @llvm.sadd.sat.i32(i32 %a, i32 %b)
  %difference = call i32 @llvm.usub.sat.i32(i32 %a, i32 %b)
  store i32 %sum, ptr %out
  %out.1 = getelementptr i32, ptr %out, i32 1
  store i32 %difference, ptr %out.1
  ret void
}
