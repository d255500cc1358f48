; An m16n8k8 mma takes bfloat operands packed in plain words, with a range that halves lack.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_80 | FileCheck %s
; RUN: %if ptxas-sm_80 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_80 | %ptxas-verify -arch=sm_80 %}
; RUN: %if gpu-sm_80 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_80 | %gpu-run %s %}

; Eight products of 2^40 and 3 make 1.5 * 2^44.
; BUFFER: d f32[128]
; LAUNCH: multiply<<<1, 32>>>(u32 0x53805380, u32 0x40404040, d)
; EXPECT: d = fill 0x1.8p44

; CHECK-LABEL: .entry multiply(
; CHECK: mma.sync.aligned.m16n8k8.row.col.f32.bf16.bf16.f32
define ptx_kernel void @multiply(i32 %a, i32 %b, ptr %d) {
  %lane = call i32 @llvm.nvvm.read.ptx.sreg.laneid()
  %result = call {float, float, float, float} @llvm.nvvm.mma.m16n8k8.row.col.bf16(
      i32 %a, i32 %a, i32 %b, float 0.0, float 0.0, float 0.0, float 0.0)
  %fragment = getelementptr [4 x float], ptr %d, i32 %lane
  store {float, float, float, float} %result, ptr %fragment
  ret void
}
