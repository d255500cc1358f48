; An m8n8k16 mma multiplies signed bytes, four to a register, into 32-bit sums.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 -mattr=+ptx65 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 -mattr=+ptx65 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 -mattr=+ptx65 | %gpu-run %s %}

; BUFFER: ones i8[128] = fill 1
; BUFFER: ramp i8[128] = iota -64
; BUFFER: d i32[64]
; Row r of the ramp sums to 256r - 904, and so does column r when it serves as B.
; LAUNCH: multiply<<<1, 32>>>(ramp, ones, d)
; EXPECT: d[0:8] = fill -904
; EXPECT: d[56:64] = fill 888
; LAUNCH: multiply<<<1, 32>>>(ones, ramp, d)
; EXPECT: d[0:8] = iota -904 256

; CHECK-LABEL: .entry multiply(
; CHECK: mma.sync.aligned.m8n8k16.row.col.s32.s8.s8.s32
define ptx_kernel void @multiply(ptr %a, ptr %b, ptr %d) {
  %lane = call i32 @llvm.nvvm.read.ptx.sreg.laneid()
  %a.lane = getelementptr i32, ptr %a, i32 %lane
  %a0 = load i32, ptr %a.lane
  %b.lane = getelementptr i32, ptr %b, i32 %lane
  %b0 = load i32, ptr %b.lane
  %result = call {i32, i32} @llvm.nvvm.mma.m8n8k16.row.col.s8(i32 %a0, i32 %b0, i32 0, i32 0)
  %pair = getelementptr {i32, i32}, ptr %d, i32 %lane
  store {i32, i32} %result, ptr %pair
  ret void
}
