; NVVM IR goes through libnvvm and ptxas to the GPU, where each thread stores tid + ctaid * ntid.
; RUN: %nvvm < %s -arch=compute_75 --stamp-ir-version | FileCheck %s
; RUN: %if ptxas-sm_75 %{ %nvvm < %s -arch=compute_75 --stamp-ir-version | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ %nvvm < %s -arch=compute_75 --stamp-ir-version | %gpu-run %s %}

; BUFFER: out i32[96]
; LAUNCH: number<<<3, 32>>>(out)
; EXPECT: out = iota

target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-i128:128:128-f32:32:32-f64:64:64-v16:16:16-v32:32:32-v64:64:64-v128:128:128-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

; CHECK: .target sm_75
; CHECK-LABEL: .visible .entry number(
; CHECK-DAG: %tid.x
; CHECK-DAG: %ctaid.x
; CHECK-DAG: %ntid.x
; CHECK: st.global
define void @number(i32* %out) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %ctaid = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %ntid = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %first = mul i32 %ctaid, %ntid
  %index = add i32 %tid, %first
  %element = getelementptr i32, i32* %out, i32 %index
  store i32 %index, i32* %element
  ret void
}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
declare i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
declare i32 @llvm.nvvm.read.ptx.sreg.ntid.x()

!nvvm.annotations = !{!0}
!0 = !{void (i32*)* @number, !"kernel", i32 1}
