; txq reads a texture's width and height from its handle.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; BUFFER: texels f32[32] = iota
; TEXTURE: image = texels dims(8, 4)
; BUFFER: out i32[2]
; LAUNCH: measure<<<1, 1>>>(image, out)
; EXPECT: out = 8 4

; CHECK-LABEL: .entry measure(
; CHECK-DAG: txq.width.b32 {{%r[0-9]+}}, [[[IMAGE:%rd[0-9]+]]];
; CHECK-DAG: txq.height.b32 {{%r[0-9]+}}, [[[IMAGE]]];
define ptx_kernel void @measure(i64 %image, ptr %out) {
  %width = call i32 @llvm.nvvm.txq.width(i64 %image)
  %height = call i32 @llvm.nvvm.txq.height(i64 %image)
  store i32 %width, ptr %out
  %out.1 = getelementptr i32, ptr %out, i32 1
  store i32 %height, ptr %out.1
  ret void
}
