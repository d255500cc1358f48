; A warp barrier orders shared memory between lanes, with no block barrier.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; BUFFER: out i32[32]
; LAUNCH: mirror<<<1, 32>>>(out)
; EXPECT: out = iota 31 -1

@tile = internal addrspace(3) global [32 x i32] poison

; CHECK-LABEL: .entry mirror(
; CHECK: st.shared.b32
; CHECK: bar.warp.sync -1;
; CHECK: ld.shared.b32
define ptx_kernel void @mirror(ptr %out) {
  %lane = call i32 @llvm.nvvm.read.ptx.sreg.laneid()
  %tile.lane = getelementptr i32, ptr addrspace(3) @tile, i32 %lane
  store i32 %lane, ptr addrspace(3) %tile.lane
  call void @llvm.nvvm.bar.warp.sync(i32 -1)
  %opposite = xor i32 %lane, 31
  %tile.opposite = getelementptr i32, ptr addrspace(3) @tile, i32 %opposite
  %value = load i32, ptr addrspace(3) %tile.opposite
  %out.lane = getelementptr i32, ptr %out, i32 %lane
  store i32 %value, ptr %out.lane
  ret void
}
