; An external shared array of no size is the memory that the launch asks for.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; BUFFER: out i32[64]
; LAUNCH: exchange<<<1, 64, 256>>>(out)
; EXPECT: out[0:32] = iota 288
; EXPECT: out[32:64] = iota 256

; CHECK: .extern .shared .align 16 .b8 scratch[];
@scratch = external addrspace(3) global [0 x i32], align 16

; CHECK-LABEL: .entry exchange(
; CHECK: mov.u32 {{%r[0-9]+}}, %dynamic_smem_size;
define ptx_kernel void @exchange(ptr %out) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %bytes = call i32 @llvm.nvvm.read.ptx.sreg.dynamic_smem_size()
  %mine = add i32 %bytes, %tid
  %scratch.tid = getelementptr i32, ptr addrspace(3) @scratch, i32 %tid
  store i32 %mine, ptr addrspace(3) %scratch.tid
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %partner = xor i32 %tid, 32
  %scratch.partner = getelementptr i32, ptr addrspace(3) @scratch, i32 %partner
  %theirs = load i32, ptr addrspace(3) %scratch.partner
  %out.tid = getelementptr i32, ptr %out, i32 %tid
  store i32 %theirs, ptr %out.tid
  ret void
}
