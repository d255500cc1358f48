; The constant operands of tcgen05.mma select its qualifiers, on one SM or across its family.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_100a | FileCheck %s
; RUN: %if ptxas-sm_100a %{ llc < %s -mtriple=nvptx64 -mcpu=sm_100a | %ptxas-verify -arch=sm_100a %}
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_100f | FileCheck %s
; RUN: %if ptxas-sm_100f %{ llc < %s -mtriple=nvptx64 -mcpu=sm_100f | %ptxas-verify -arch=sm_100f %}

; CHECK-LABEL: multiply(
; CHECK: tcgen05.mma.cta_group::1.kind::f16.collector::a::discard [[[D:%r[0-9]+]]],
; CHECK: tcgen05.mma.cta_group::1.kind::tf32.collector::a::fill [[[D]]],
; CHECK: tcgen05.commit.cta_group::1.mbarrier::arrive::one.shared::cluster.b64
define void @multiply(ptr addrspace(6) %d, i64 %a, i64 %b, i32 %shape, i1 %add, ptr addrspace(3) %barrier) {
  call void @llvm.nvvm.tcgen05.mma.shared(ptr addrspace(6) %d, i64 %a, i64 %b, i32 %shape, i1 %add, i32 0, i32 1, i32 0)
  call void @llvm.nvvm.tcgen05.mma.shared(ptr addrspace(6) %d, i64 %a, i64 %b, i32 %shape, i1 %add, i32 1, i32 1, i32 2)
  call void @llvm.nvvm.tcgen05.commit.shared.cg1(ptr addrspace(3) %barrier)
  ret void
}
