; Storing a vector of three leaves the fourth word of its slot alone.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; BUFFER: data i32[4] = 1 2 3 4
; LAUNCH: triple<<<1, 1>>>(data)
; EXPECT: data = 3 6 9 4

; CHECK-LABEL: .entry triple(
; CHECK-NOT: st.global.v4
; CHECK-DAG: st.global.{{v2.b32|b64}} [{{%rd[0-9]+}}],
; CHECK-DAG: st.global.b32 [{{%rd[0-9]+}}+8],
define ptx_kernel void @triple(ptr %data) {
  %xyz = load <3 x i32>, ptr %data
  %tripled = mul <3 x i32> %xyz, splat (i32 3)
  store <3 x i32> %tripled, ptr %data
  ret void
}
