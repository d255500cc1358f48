; A kernel with "nvvm.reqntid" refuses another shape, even with the same number of threads.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; LAUNCH: tiled<<<1, (8, 4)>>>()
; LAUNCH: tiled<<<1, 32>>>()
; EXPECT-ERROR: CUDA_ERROR_INVALID_VALUE

; CHECK-LABEL: .entry tiled(
; CHECK: .reqntid 8, 4{{$}}
define ptx_kernel void @tiled() "nvvm.reqntid"="8,4" {
  ret void
}
