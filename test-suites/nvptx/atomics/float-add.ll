; Atomic addition of doubles is native, with no compare-and-swap loop.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; Every partial sum is exact, so the order does not matter.
; BUFFER: total f64[1] = 1
; LAUNCH: accumulate<<<2, 50>>>(total, f64 0.25)
; EXPECT: total = 26

; CHECK-LABEL: .entry accumulate(
; CHECK-NOT: .cas.
; CHECK: atom.{{.*}}global.add.f64
define ptx_kernel void @accumulate(ptr %total, double %amount) {
  atomicrmw fadd ptr %total, double %amount monotonic
  ret void
}
