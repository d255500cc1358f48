; The ptx_kernel calling convention makes an .entry that the driver can launch.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; BUFFER: out i32[1]
; LAUNCH: store<<<1, 1>>>(out, i32 42)
; EXPECT: out = 42

; CHECK-LABEL: .visible .entry store(
; CHECK-DAG: ld.param.b64 [[OUT:%rd[0-9]+]], [store_param_0];
; CHECK-DAG: ld.param.b32 [[VALUE:%r[0-9]+]], [store_param_1];
; CHECK-DAG: cvta.to.global.u64 [[GLOBAL:%rd[0-9]+]], [[OUT]];
; CHECK: st.global.b32 [[[GLOBAL]]], [[VALUE]];
define ptx_kernel void @store(ptr %out, i32 %value) {
  store i32 %value, ptr %out
  ret void
}
