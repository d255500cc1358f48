; Floats pack into e4m3 with the first in the upper byte, and saturate at 448.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_89 -mattr=+ptx81 | FileCheck %s
; RUN: %if ptxas-sm_89 && ptxas-isa-8.1 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_89 -mattr=+ptx81 | %ptxas-verify -arch=sm_89 %}
; RUN: %if gpu-sm_89 && ptxas-isa-8.1 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_89 -mattr=+ptx81 | %gpu-run %s %}

; BUFFER: packed u8[2]
; BUFFER: unpacked f16[2]
; LAUNCH: round_trip<<<1, 1>>>(f32 1000, f32 -1.5, packed, unpacked)
; EXPECT: packed = 0xbc 0x7e
; EXPECT: unpacked = -1.5 448

; CHECK-LABEL: .entry round_trip(
; CHECK: cvt.rn.satfinite.e4m3x2.f32 [[PAIR:%rs[0-9]+]],
; CHECK: cvt.rn.f16x2.e4m3x2 {{%r[0-9]+}}, [[PAIR]];
define ptx_kernel void @round_trip(float %upper, float %lower, ptr %packed, ptr %unpacked) {
  %pair = call i16 @llvm.nvvm.ff.to.e4m3x2.rn(float %upper, float %lower)
  %halves = call <2 x half> @llvm.nvvm.e4m3x2.to.f16x2.rn(i16 %pair)
  store i16 %pair, ptr %packed
  store <2 x half> %halves, ptr %unpacked
  ret void
}
