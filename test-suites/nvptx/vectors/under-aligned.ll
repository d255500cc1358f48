; A vector with only its element's alignment is read piecewise, since a vector load there would fault.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; BUFFER: in i32[5] = iota 10
; BUFFER: out i32[4]
; LAUNCH: shifted<<<1, 1>>>(in, out)
; EXPECT: out = 11 12 13 14

; CHECK-LABEL: .entry shifted(
; CHECK-COUNT-4: ld.global.b32
; CHECK: st.global.v4.b32
define ptx_kernel void @shifted(ptr %in, ptr %out) {
  %second = getelementptr i32, ptr %in, i32 1
  %words = load <4 x i32>, ptr %second, align 4
  store <4 x i32> %words, ptr %out, align 16
  ret void
}
