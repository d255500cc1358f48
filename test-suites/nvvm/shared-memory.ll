; A generic pointer to shared memory is traced back to its space, and a barrier orders the exchange.
; RUN: %nvvm < %s -arch=compute_75 --stamp-ir-version | FileCheck %s
; RUN: %if ptxas-sm_75 %{ %nvvm < %s -arch=compute_75 --stamp-ir-version | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ %nvvm < %s -arch=compute_75 --stamp-ir-version | %gpu-run %s %}

; BUFFER: x i32[64] = iota
; LAUNCH: reverse<<<1, 64>>>(x)
; EXPECT: x = iota 63 -1

target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-i128:128:128-f32:32:32-f64:64:64-v16:16:16-v32:32:32-v64:64:64-v128:128:128-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

@tile = internal addrspace(3) global [64 x i32] undef, align 4

; CHECK-LABEL: .entry reverse(
; CHECK: st.shared
; CHECK: bar.sync 0;
; CHECK: ld.shared
define void @reverse(i32* %x) {
  %me = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %other = sub i32 63, %me
  %tile = addrspacecast [64 x i32] addrspace(3)* @tile to [64 x i32]*
  %mine = getelementptr [64 x i32], [64 x i32]* %tile, i32 0, i32 %me
  %theirs = getelementptr [64 x i32], [64 x i32]* %tile, i32 0, i32 %other
  %element = getelementptr i32, i32* %x, i32 %me
  %before = load i32, i32* %element
  store i32 %before, i32* %mine
  call void @llvm.nvvm.barrier0()
  %after = load i32, i32* %theirs
  store i32 %after, i32* %element
  ret void
}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
declare void @llvm.nvvm.barrier0()

!nvvm.annotations = !{!0}
!0 = !{void (i32*)* @reverse, !"kernel", i32 1}
