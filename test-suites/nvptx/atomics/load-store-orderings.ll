; Atomic loads and stores carry their ordering and scope, and seq_cst adds a fence in front.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}

; CHECK-LABEL: orderings(
; CHECK: ld.relaxed.cta.global.b32
; CHECK-NEXT: ld.acquire.gpu.global.b32
; CHECK-NEXT: st.release.sys.global.b32
; CHECK-NEXT: fence.sc.gpu;
; CHECK-NEXT: st.release.gpu.global.b32
define void @orderings(ptr addrspace(1) %flag) {
  %a = load atomic i32, ptr addrspace(1) %flag syncscope("block") monotonic, align 4
  %b = load atomic i32, ptr addrspace(1) %flag syncscope("device") acquire, align 4
  store atomic i32 %a, ptr addrspace(1) %flag release, align 4
  store atomic i32 %b, ptr addrspace(1) %flag syncscope("device") seq_cst, align 4
  ret void
}
