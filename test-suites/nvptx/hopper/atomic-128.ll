; A 128-bit compare-and-swap is native, and compares both halves.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_90 -mattr=+ptx84 | FileCheck %s
; RUN: %if ptxas-sm_90 && ptxas-isa-8.4 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_90 -mattr=+ptx84 | %ptxas-verify -arch=sm_90 %}
; RUN: %if gpu-sm_90 && ptxas-isa-8.4 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_90 -mattr=+ptx84 | %gpu-run %s %}

; BUFFER: cell u64[2] = 1 2
; LAUNCH: swap<<<1, 1>>>(u64[2] 1 9, u64[2] 5 6, cell)
; EXPECT: cell = 1 2
; LAUNCH: swap<<<1, 1>>>(u64[2] 1 2, u64[2] 5 6, cell)
; EXPECT: cell = 5 6

; CHECK-LABEL: .entry swap(
; CHECK: atom.relaxed.sys.global.cas.b128
define ptx_kernel void @swap(i128 %expected, i128 %new, ptr %cell) {
  cmpxchg ptr %cell, i128 %expected, i128 %new monotonic monotonic
  ret void
}
