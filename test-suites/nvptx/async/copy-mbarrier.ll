; An asynchronous copy holds an mbarrier's phase open until its data has landed.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_80 | FileCheck %s
; RUN: %if ptxas-sm_80 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_80 | %ptxas-verify -arch=sm_80 %}
; RUN: %if gpu-sm_80 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_80 | %gpu-run %s %}

; BUFFER: in i32[1] = 42
; BUFFER: out i32[1]
; LAUNCH: tracked<<<1, 1>>>(in, out)
; EXPECT: out = 42

@cell = internal addrspace(3) global i32 poison
@barrier = internal addrspace(3) global i64 poison

; CHECK-LABEL: .entry tracked(
; CHECK: cp.async.ca.shared.global [{{.*}}], [{{%rd[0-9]+}}], 4;
; CHECK: cp.async.mbarrier.arrive.shared.b64
; CHECK: mbarrier.test_wait.shared.b64
define ptx_kernel void @tracked(ptr addrspace(1) %in, ptr %out) {
entry:
  call void @llvm.nvvm.mbarrier.init.shared(ptr addrspace(3) @barrier, i32 1)
  call void @llvm.nvvm.cp.async.ca.shared.global.4(ptr addrspace(3) @cell, ptr addrspace(1) %in)
  call void @llvm.nvvm.cp.async.mbarrier.arrive.shared(ptr addrspace(3) @barrier)
  %state = call i64 @llvm.nvvm.mbarrier.arrive.shared(ptr addrspace(3) @barrier)
  br label %wait
wait:
  %patience = phi i32 [10000000, %entry], [%left, %wait]
  %left = sub i32 %patience, 1
  %landed = call i1 @llvm.nvvm.mbarrier.test.wait.shared(ptr addrspace(3) @barrier, i64 %state)
  %tired = icmp eq i32 %left, 0
  %stop = or i1 %landed, %tired
  br i1 %stop, label %read, label %wait
read:
  %value = load i32, ptr addrspace(3) @cell
  %result = select i1 %landed, i32 %value, i32 -1
  store i32 %result, ptr %out
  ret void
}
