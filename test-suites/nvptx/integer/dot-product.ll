; dp4a extends the bytes of each operand by that operand's own signedness.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; The bytes are (-1 or 255, 2, 3, 4) and (10, 1, 1, 1), added to 1000.
; BUFFER: out i32[2]
; LAUNCH: dot<<<1, 1>>>(u32 0x040302ff, u32 0x0101010a, out)
; EXPECT: out = 999 3559

; CHECK-LABEL: .entry dot(
; CHECK-DAG: dp4a.s32.u32
; CHECK-DAG: dp4a.u32.u32
define ptx_kernel void @dot(i32 %a, i32 %b, ptr %out) {
  %signed = call i32 @llvm.nvvm.idp4a.s.u(i32 %a, i32 %b, i32 1000)
  %unsigned = call i32 @llvm.nvvm.idp4a.u.u(i32 %a, i32 %b, i32 1000)
  store i32 %signed, ptr %out
  %out.1 = getelementptr i32, ptr %out, i32 1
  store i32 %unsigned, ptr %out.1
  ret void
}
