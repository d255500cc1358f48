; "nvvm.minctasm" becomes .minnctapersm, beside the .maxntid that ptxas needs to honour it.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; LAUNCH: resident<<<8, 256>>>()
; LAUNCH: resident<<<8, 257>>>()
; EXPECT-ERROR: CUDA_ERROR_INVALID_VALUE

; CHECK-LABEL: .entry resident(
; CHECK: .maxntid 256
; CHECK-NEXT: .minnctapersm 4
define ptx_kernel void @resident() "nvvm.maxntid"="256" "nvvm.minctasm"="4" {
  ret void
}
