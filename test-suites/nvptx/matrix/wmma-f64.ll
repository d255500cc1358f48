; wmma loads, multiplies and stores whole matrices of doubles, in the layouts and space that it names.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_80 | FileCheck %s
; RUN: %if ptxas-sm_80 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_80 | %ptxas-verify -arch=sm_80 %}
; RUN: %if gpu-sm_80 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_80 | %gpu-run %s %}

; A is 8x4 and all ones, and B is 4x8 and row-major, so column n of the product is 4n + 48.
; BUFFER: a f64[32] = fill 1
; BUFFER: b f64[32] = iota
; BUFFER: d f64[64]
; LAUNCH: multiply<<<1, 32>>>(a, b, d)
; EXPECT: d[0:8] = iota 48 4
; EXPECT: d[56:64] = iota 48 4

; CHECK-LABEL: .entry multiply(
; CHECK: wmma.load.a.sync.aligned.row.m8n8k4.global.f64
; CHECK: wmma.load.b.sync.aligned.row.m8n8k4.global.f64
; CHECK: wmma.mma.sync.aligned.row.row.m8n8k4.f64.f64.f64.f64
; CHECK: wmma.store.d.sync.aligned.row.m8n8k4.global.f64
define ptx_kernel void @multiply(ptr addrspace(1) %a, ptr addrspace(1) %b, ptr addrspace(1) %d) {
  %a0 = call double @llvm.nvvm.wmma.m8n8k4.load.a.row.stride.f64.p1(ptr addrspace(1) %a, i32 4)
  %b0 = call double @llvm.nvvm.wmma.m8n8k4.load.b.row.stride.f64.p1(ptr addrspace(1) %b, i32 8)
  %result = call {double, double} @llvm.nvvm.wmma.m8n8k4.mma.row.row.f64(
      double %a0, double %b0, double 0.0, double 0.0)
  %d0 = extractvalue {double, double} %result, 0
  %d1 = extractvalue {double, double} %result, 1
  call void @llvm.nvvm.wmma.m8n8k4.store.d.row.stride.f64.p1(ptr addrspace(1) %d, double %d0, double %d1, i32 8)
  ret void
}
