; A texture object is a 64-bit parameter, and a fetch beyond its edge is clamped.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; BUFFER: texels f32[8] = iota 10
; TEXTURE: image = texels dims(4, 2)
; BUFFER: out f32[1]
; LAUNCH: fetch<<<1, 1>>>(image, f32 2.5, f32 1.5, out)
; EXPECT: out = 16
; LAUNCH: fetch<<<1, 1>>>(image, f32 9, f32 0.5, out)
; EXPECT: out = 13

; CHECK-LABEL: .entry fetch(
; CHECK: ld.param.b64 [[IMAGE:%rd[0-9]+]], [fetch_param_0];
; CHECK: tex.2d.v4.f32.f32 {{{.*}}}, [[[IMAGE]], {{{%r[0-9]+}}, {{%r[0-9]+}}}];
define ptx_kernel void @fetch(i64 %image, float %x, float %y, ptr %out) {
  %texel = call {float, float, float, float} @llvm.nvvm.tex.unified.2d.v4f32.f32(i64 %image, float %x, float %y)
  %red = extractvalue {float, float, float, float} %texel, 0
  store float %red, ptr %out
  ret void
}
