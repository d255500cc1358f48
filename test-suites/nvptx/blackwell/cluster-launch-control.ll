; A request to cancel a pending cluster is asynchronous, and its 128-bit answer is decoded by queries.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_100 | FileCheck %s
; RUN: %if ptxas-sm_100 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_100 | %ptxas-verify -arch=sm_100 %}

; CHECK-LABEL: request(
; CHECK: clusterlaunchcontrol.try_cancel.async.shared::cta.mbarrier::complete_tx::bytes.b128
define void @request(ptr addrspace(3) %answer, ptr addrspace(3) %barrier) {
  call void @llvm.nvvm.clusterlaunchcontrol.try_cancel.async.shared(ptr addrspace(3) %answer, ptr addrspace(3) %barrier)
  ret void
}

; CHECK-LABEL: stolen_block(
; CHECK-DAG: clusterlaunchcontrol.query_cancel.is_canceled.pred.b128
; CHECK-DAG: clusterlaunchcontrol.query_cancel.get_first_ctaid::x.b32.b128
define i32 @stolen_block(i128 %answer) {
  %stolen = call i1 @llvm.nvvm.clusterlaunchcontrol.query_cancel.is_canceled(i128 %answer)
  br i1 %stolen, label %decode, label %none
decode:
  %block = call i32 @llvm.nvvm.clusterlaunchcontrol.query_cancel.get_first_ctaid.x(i128 %answer)
  ret i32 %block
none:
  ret i32 -1
}
