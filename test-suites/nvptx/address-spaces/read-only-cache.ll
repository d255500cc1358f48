; Only a kernel's pointer that is both noalias and readonly is loaded through the non-coherent cache.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; BUFFER: a i32[1] = 50
; BUFFER: b i32[1] = 8
; BUFFER: out i32[1]
; LAUNCH: subtract<<<1, 1>>>(a, b, out)
; EXPECT: out = 42

; CHECK-LABEL: .entry subtract(
; CHECK-DAG: ld.global.nc.b32 [[A:%r[0-9]+]],
; CHECK-DAG: ld.global.b32 [[B:%r[0-9]+]],
; CHECK: sub.s32 {{%r[0-9]+}}, [[A]], [[B]];
define ptx_kernel void @subtract(ptr noalias readonly %a, ptr readonly %b, ptr %out) {
  %x = load i32, ptr %a
  %y = load i32, ptr %b
  %difference = sub i32 %x, %y
  store i32 %difference, ptr %out
  ret void
}
