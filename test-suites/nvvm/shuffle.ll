; NVVM's own shuffle intrinsic, which takes its mode as an operand, becomes shfl.sync.
; RUN: %nvvm < %s -arch=compute_75 --stamp-ir-version | FileCheck %s
; RUN: %if ptxas-sm_75 %{ %nvvm < %s -arch=compute_75 --stamp-ir-version | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ %nvvm < %s -arch=compute_75 --stamp-ir-version | %gpu-run %s %}

; BUFFER: x i32[32] = iota
; LAUNCH: reverse<<<1, 32>>>(x)
; EXPECT: x = iota 31 -1

target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-i128:128:128-f32:32:32-f64:64:64-v16:16:16-v32:32:32-v64:64:64-v128:128:128-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

; Mode 3 is the butterfly, and lane ^ 31 is 31 - lane.
; CHECK: shfl.sync.bfly.b32
define void @reverse(i32* %x) {
  %lane = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %element = getelementptr i32, i32* %x, i32 %lane
  %mine = load i32, i32* %element
  %pair = call { i32, i1 } @llvm.nvvm.shfl.sync.i32(i32 -1, i32 3, i32 %mine, i32 31, i32 31)
  %theirs = extractvalue { i32, i1 } %pair, 0
  store i32 %theirs, i32* %element
  ret void
}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
declare { i32, i1 } @llvm.nvvm.shfl.sync.i32(i32, i32, i32, i32, i32)

!nvvm.annotations = !{!0}
!0 = !{void (i32*)* @reverse, !"kernel", i32 1}
