; An m16n8k8 mma multiplies a row-major A of halves by a column-major B, into floats.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 -mattr=+ptx65 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 -mattr=+ptx65 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 -mattr=+ptx65 | %gpu-run %s %}

; BUFFER: ones f16[128] = fill 1
; BUFFER: ramp f16[128] = iota
; BUFFER: d f32[128]
; Row r of the ramp sums to 64r + 28, and so does column r when it serves as B.
; LAUNCH: multiply<<<1, 32>>>(ramp, ones, d)
; EXPECT: d[0:8] = fill 28.5
; EXPECT: d[120:128] = fill 988.5
; LAUNCH: multiply<<<1, 32>>>(ones, ramp, d)
; EXPECT: d[120:128] = iota 28.5 64

; CHECK-LABEL: .entry multiply(
; CHECK: mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32
define ptx_kernel void @multiply(ptr %a, ptr %b, ptr %d) {
  %lane = call i32 @llvm.nvvm.read.ptx.sreg.laneid()
  %lower = add i32 %lane, 32
  %a.lane = getelementptr <2 x half>, ptr %a, i32 %lane
  %a0 = load <2 x half>, ptr %a.lane
  %a.lower = getelementptr <2 x half>, ptr %a, i32 %lower
  %a1 = load <2 x half>, ptr %a.lower
  %b.lane = getelementptr <2 x half>, ptr %b, i32 %lane
  %b0 = load <2 x half>, ptr %b.lane
  %result = call {float, float, float, float} @llvm.nvvm.mma.m16n8k8.row.col.f32.f32(
      <2 x half> %a0, <2 x half> %a1, <2 x half> %b0, float 0.5, float 0.5, float 0.5, float 0.5)
  %d0 = extractvalue {float, float, float, float} %result, 0
  %d1 = extractvalue {float, float, float, float} %result, 1
  %d2 = extractvalue {float, float, float, float} %result, 2
  %d3 = extractvalue {float, float, float, float} %result, 3
  %top = getelementptr [2 x float], ptr %d, i32 %lane
  store float %d0, ptr %top
  %top.1 = getelementptr float, ptr %top, i32 1
  store float %d1, ptr %top.1
  %top.64 = getelementptr float, ptr %top, i32 64
  store float %d2, ptr %top.64
  %top.65 = getelementptr float, ptr %top, i32 65
  store float %d3, ptr %top.65
  ret void
}
