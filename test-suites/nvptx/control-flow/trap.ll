; A trap fails the launch only if it is reached, and is followed by exit so that ptxas sees the path end.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; LAUNCH: insist<<<1, 1>>>(u8 1)
; LAUNCH: insist<<<1, 1>>>(u8 0)
; EXPECT-ERROR: CUDA_ERROR_LAUNCH_FAILED | CUDA_ERROR_ILLEGAL_INSTRUCTION

; CHECK-LABEL: .entry insist(
; CHECK: trap;
; CHECK: exit;
define ptx_kernel void @insist(i1 %holds) {
  br i1 %holds, label %fine, label %broken
broken:
  call void @llvm.trap()
  unreachable
fine:
  ret void
}
