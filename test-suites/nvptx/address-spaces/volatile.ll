; Volatile accesses are all kept and marked, except in local memory, where PTX has no such mark.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}

; CHECK-LABEL: touch(
; CHECK: st.volatile.global.b32 [[[GLOBAL:%rd[0-9]+]]], 1;
; CHECK: st.volatile.global.b32 [[[GLOBAL]]], 2;
; CHECK: ld.volatile.shared.b32
; CHECK: st.local.b32 [{{%rd[0-9]+}}], 3;
define void @touch(ptr addrspace(1) %global, ptr addrspace(3) %shared, ptr addrspace(5) %local) {
  store volatile i32 1, ptr addrspace(1) %global
  store volatile i32 2, ptr addrspace(1) %global
  %unused = load volatile i32, ptr addrspace(3) %shared
  store volatile i32 3, ptr addrspace(5) %local
  ret void
}
