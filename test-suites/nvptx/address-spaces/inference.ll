; A generic pointer that provably comes from shared memory is accessed as shared, with no cvta.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}

@tile = addrspace(3) global [32 x float] poison

; CHECK-LABEL: element(
; CHECK-NOT: cvta
; CHECK: ld.shared.b32
define float @element(i32 %i) {
  %generic = addrspacecast ptr addrspace(3) @tile to ptr
  %generic.i = getelementptr float, ptr %generic, i32 %i
  %value = load float, ptr %generic.i
  ret float %value
}
