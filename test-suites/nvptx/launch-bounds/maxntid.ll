; A kernel refuses a block with more threads than its "nvvm.maxntid", whatever the shape.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; LAUNCH: bounded<<<1, 128>>>()
; LAUNCH: bounded<<<1, (16, 8)>>>()
; LAUNCH: bounded<<<1, 129>>>()
; EXPECT-ERROR: CUDA_ERROR_INVALID_VALUE

; CHECK-LABEL: .entry bounded(
; CHECK: .maxntid 128{{$}}
define ptx_kernel void @bounded() "nvvm.maxntid"="128" {
  ret void
}
