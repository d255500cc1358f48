; A kernel refuses a block larger than its "nvvm.maxntid".
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; LAUNCH: bounded<<<1, 64>>>()
; LAUNCH: bounded<<<1, 65>>>()
; EXPECT-ERROR: CUDA_ERROR_INVALID_VALUE

; CHECK-LABEL: .entry bounded(
; CHECK: .maxntid 64
define ptx_kernel void @bounded() "nvvm.maxntid"="64" {
  ret void
}
