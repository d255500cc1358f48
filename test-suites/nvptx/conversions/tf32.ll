; Conversion to tf32 keeps ten fraction bits, and rounds ties away from zero.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_80 | FileCheck %s
; RUN: %if ptxas-sm_80 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_80 | %ptxas-verify -arch=sm_80 %}
; RUN: %if gpu-sm_80 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_80 | %gpu-run %s %}

; BUFFER: in f32[3] = 0x1.001p0 0x1.002p0 -0x1.002p0
; BUFFER: out f32[3]
; LAUNCH: round<<<1, 3>>>(in, out)
; EXPECT: out = 1 0x1.004p0 -0x1.004p0

; CHECK-LABEL: .entry round(
; CHECK: cvt.rna.tf32.f32
define ptx_kernel void @round(ptr %in, ptr %out) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %in.tid = getelementptr float, ptr %in, i32 %tid
  %x = load float, ptr %in.tid
  %rounded = call i32 @llvm.nvvm.f2tf32.rna(float %x)
  %out.tid = getelementptr i32, ptr %out, i32 %tid
  store i32 %rounded, ptr %out.tid
  ret void
}
