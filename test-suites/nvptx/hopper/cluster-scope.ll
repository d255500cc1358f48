; The cluster scope reaches loads, stores and fences, and from ISA 8.6 a fence may be one-way.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_90 | FileCheck %s --check-prefixes=CHECK,BOTH-WAYS
; RUN: %if ptxas-sm_90 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_90 | %ptxas-verify -arch=sm_90 %}
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_90 -mattr=+ptx86 | FileCheck %s --check-prefixes=CHECK,ONE-WAY
; RUN: %if ptxas-sm_90 && ptxas-isa-8.6 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_90 -mattr=+ptx86 | %ptxas-verify -arch=sm_90 %}

; CHECK-LABEL: relay(
; CHECK: ld.acquire.cluster.global.b32
; BOTH-WAYS: fence.acq_rel.cluster;
; ONE-WAY: fence.release.cluster;
; CHECK: st.relaxed.cluster.global.b32
define void @relay(ptr addrspace(1) %from, ptr addrspace(1) %to) {
  %value = load atomic i32, ptr addrspace(1) %from syncscope("cluster") acquire, align 4
  fence syncscope("cluster") release
  store atomic i32 %value, ptr addrspace(1) %to syncscope("cluster") monotonic, align 4
  ret void
}
