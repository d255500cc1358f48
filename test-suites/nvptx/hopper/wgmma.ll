; The wgmma fence, commit and wait intrinsics stay in order round a multiplication written in asm.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_90a | FileCheck %s
; RUN: %if ptxas-sm_90a %{ llc < %s -mtriple=nvptx64 -mcpu=sm_90a | %ptxas-verify -arch=sm_90a %}
; RUN: %if gpu-sm_90a %{ llc < %s -mtriple=nvptx64 -mcpu=sm_90a | %gpu-run %s %}

; A is all 1 and B all 3, so each of the 64x8 sums over k = 16 is 48.
; BUFFER: d f32[512]
; LAUNCH: multiply<<<1, 128>>>(u32 0x3c003c00, f16 3, d)
; EXPECT: d = fill 48

@b = internal addrspace(3) global [128 x half] poison, align 128

; CHECK-LABEL: .entry multiply(
; CHECK: wgmma.fence.sync.aligned;
; CHECK: wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16
; CHECK: wgmma.commit_group.sync.aligned;
; CHECK: wgmma.wait_group.sync.aligned 0;
; CHECK: st.global
define ptx_kernel void @multiply(i32 %a, half %element, ptr %d) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %b.tid = getelementptr half, ptr addrspace(3) @b, i32 %tid
  store half %element, ptr addrspace(3) %b.tid
  call void @llvm.nvvm.fence.proxy.async.shared_cta()
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  ; The descriptor holds the address and both 128-byte strides, in units of 16 bytes.
  %address = ptrtoint ptr addrspace(3) @b to i64
  %units = lshr i64 %address, 4
  %start = and i64 %units, 16383
  %descriptor = or i64 %start, u0x800080000
  call void @llvm.nvvm.wgmma.fence.sync.aligned()
  %result = call {float, float, float, float} asm sideeffect
      "wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {$0, $1, $2, $3}, {$4, $4, $4, $4}, $5, 0, 1, 1, 0;",
      "=f,=f,=f,=f,r,l,~{memory}"(i32 %a, i64 %descriptor)
  call void @llvm.nvvm.wgmma.commit_group.sync.aligned()
  call void @llvm.nvvm.wgmma.wait_group.sync.aligned(i64 0)
  %fragment = getelementptr [4 x float], ptr %d, i32 %tid
  store {float, float, float, float} %result, ptr %fragment
  ret void
}
