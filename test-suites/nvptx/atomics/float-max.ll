; An atomic float maximum has no instruction, and becomes a compare-and-swap loop.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; BUFFER: in f32[4] = -7 -1.5 nan -3
; BUFFER: greatest f32[1] = -inf
; LAUNCH: maximum<<<1, 4>>>(in, greatest)
; EXPECT: greatest = -1.5

; CHECK-LABEL: .entry maximum(
; CHECK: max.f32 [[NEW:%r[0-9]+]],
; CHECK: atom.{{.*}}global.cas.b32 {{%r[0-9]+}}, [{{%rd[0-9]+}}], {{%r[0-9]+}}, [[NEW]];
; CHECK: bra
define ptx_kernel void @maximum(ptr %in, ptr %greatest) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %in.tid = getelementptr float, ptr %in, i32 %tid
  %x = load float, ptr %in.tid
  atomicrmw fmax ptr %greatest, float %x monotonic
  ret void
}
