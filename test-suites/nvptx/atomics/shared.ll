; Atomics on shared memory gather one bit from each thread.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; BUFFER: out u32[1]
; LAUNCH: gather<<<1, 20>>>(out)
; EXPECT: out = 0x000fffff

@bits = internal addrspace(3) global i32 poison

; CHECK-LABEL: .entry gather(
; CHECK: atom.{{.*}}shared.exch.b32 {{%r[0-9]+}}, [bits], 0;
; CHECK: atom.{{.*}}shared.or.b32 {{%r[0-9]+}}, [bits],
define ptx_kernel void @gather(ptr %out) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %bit = shl i32 1, %tid
  atomicrmw xchg ptr addrspace(3) @bits, i32 0 monotonic
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  atomicrmw or ptr addrspace(3) @bits, i32 %bit monotonic
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %all = load i32, ptr addrspace(3) @bits
  store atomic i32 %all, ptr %out monotonic, align 4
  ret void
}
