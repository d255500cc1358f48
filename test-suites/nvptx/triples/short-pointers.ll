; With short pointers, shared and constant addresses take 32 bits while global ones keep 64.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 -nvptx-short-ptr | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 -nvptx-short-ptr | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 -nvptx-short-ptr | %gpu-run %s %}

; BUFFER: out i32[4]
; LAUNCH: reverse<<<1, 4>>>(out)
; EXPECT: out = 7 5 3 2

@primes = addrspace(4) global [4 x i32] [i32 2, i32 3, i32 5, i32 7]
@tile = internal addrspace(3) global [4 x i32] poison

; CHECK: .address_size 64
; CHECK-LABEL: .entry reverse(
; CHECK: ld.const.b32 [[PRIME:%r[0-9]+]], [{{%r[0-9]+}}];
; CHECK: st.shared.b32 [{{%r[0-9]+}}], [[PRIME]];
; CHECK: st.global.b32 [{{%rd[0-9]+}}],
define ptx_kernel void @reverse(ptr %out) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %primes.tid = getelementptr i32, ptr addrspace(4) @primes, i32 %tid
  %prime = load i32, ptr addrspace(4) %primes.tid
  %tile.tid = getelementptr i32, ptr addrspace(3) @tile, i32 %tid
  store i32 %prime, ptr addrspace(3) %tile.tid
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %mirror = xor i32 %tid, 3
  %tile.mirror = getelementptr i32, ptr addrspace(3) @tile, i32 %mirror
  %value = load i32, ptr addrspace(3) %tile.mirror
  %out.tid = getelementptr i32, ptr %out, i32 %tid
  store i32 %value, ptr %out.tid
  ret void
}
