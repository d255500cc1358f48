; A bulk copy takes shared memory to global memory, once a proxy fence has published it.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_90 -mattr=+ptx80 | FileCheck %s
; RUN: %if ptxas-sm_90 && ptxas-isa-8.0 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_90 -mattr=+ptx80 | %ptxas-verify -arch=sm_90 %}
; RUN: %if gpu-sm_90 && ptxas-isa-8.0 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_90 -mattr=+ptx80 | %gpu-run %s %}

; BUFFER: out i32[6] = fill 0
; LAUNCH: flush<<<1, 1>>>(i32[4] 1 2 3 4, out)
; EXPECT: out = 1 2 3 4 0 0

@tile = internal addrspace(3) global <4 x i32> poison

; CHECK-LABEL: .entry flush(
; CHECK: fence.proxy.async.shared::cta;
; CHECK: cp.async.bulk.global.shared::cta.bulk_group [{{%rd[0-9]+}}], [{{.*}}], {{.*}};
; CHECK: cp.async.bulk.commit_group;
; CHECK: cp.async.bulk.wait_group 0;
define ptx_kernel void @flush(<4 x i32> %words, ptr addrspace(1) %out) {
  store <4 x i32> %words, ptr addrspace(3) @tile
  call void @llvm.nvvm.fence.proxy.async.shared_cta()
  call void @llvm.nvvm.cp.async.bulk.shared.cta.to.global(ptr addrspace(1) %out, ptr addrspace(3) @tile, i32 16, i64 0, i1 false)
  call void @llvm.nvvm.cp.async.bulk.commit.group()
  call void @llvm.nvvm.cp.async.bulk.wait.group(i32 0)
  ret void
}
