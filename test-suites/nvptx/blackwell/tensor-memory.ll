; A warp allocates tensor memory, stores a word for each lane, reads it back and frees it.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_100a | FileCheck %s
; RUN: %if ptxas-sm_100a %{ llc < %s -mtriple=nvptx64 -mcpu=sm_100a | %ptxas-verify -arch=sm_100a %}
; RUN: %if gpu-sm_100a %{ llc < %s -mtriple=nvptx64 -mcpu=sm_100a | %gpu-run %s %}

; BUFFER: out i32[32]
; LAUNCH: round_trip<<<1, 32>>>(out)
; EXPECT: out = iota

@slot = internal addrspace(3) global ptr addrspace(6) poison

; CHECK-LABEL: .entry round_trip(
; CHECK: tcgen05.alloc.cta_group::1.sync.aligned.shared::cta.b32
; CHECK: ld.shared.b32 [[COLUMNS:%r[0-9]+]], [slot];
; CHECK: tcgen05.st.sync.aligned.32x32b.x1.b32 [[[COLUMNS]]],
; CHECK: tcgen05.wait::st.sync.aligned;
; CHECK: tcgen05.ld.sync.aligned.32x32b.x1.b32 {{{%r[0-9]+}}}, [[[COLUMNS]]];
; CHECK: tcgen05.wait::ld.sync.aligned;
; CHECK: tcgen05.dealloc.cta_group::1.sync.aligned.b32 [[COLUMNS]],
define ptx_kernel void @round_trip(ptr %out) {
  %lane = call i32 @llvm.nvvm.read.ptx.sreg.laneid()
  call void @llvm.nvvm.tcgen05.alloc.shared.cg1(ptr addrspace(3) @slot, i32 32)
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %columns = load ptr addrspace(6), ptr addrspace(3) @slot
  call void @llvm.nvvm.tcgen05.st.32x32b.x1(ptr addrspace(6) %columns, i32 %lane, i1 false)
  call void @llvm.nvvm.tcgen05.wait.st()
  %value = call i32 @llvm.nvvm.tcgen05.ld.32x32b.x1(ptr addrspace(6) %columns, i1 false)
  call void @llvm.nvvm.tcgen05.wait.ld()
  %out.lane = getelementptr i32, ptr %out, i32 %lane
  store i32 %value, ptr %out.lane
  call void @llvm.nvvm.tcgen05.dealloc.cg1(ptr addrspace(6) %columns, i32 32)
  call void @llvm.nvvm.tcgen05.relinq.alloc.permit.cg1()
  ret void
}
