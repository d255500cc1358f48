; cuda.core.Program(ir, "nvvm").compile("ptx") gives a kernel that stores tid + ctaid * ntid, found by a mapped name.
; REQUIRES: nvvm-cuda-core
; RUN: %nvvm < %s -arch=compute_75 --stamp-ir-version --cuda-core --symbol number=_Z6numberPi | FileCheck %s
; RUN: %if ptxas-sm_75 %{ %nvvm < %s -arch=compute_75 --stamp-ir-version --cuda-core --symbol number=_Z6numberPi | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ %nvvm < %s -arch=compute_75 --stamp-ir-version --cuda-core --symbol number=_Z6numberPi | %gpu-run %s %}
; RUN: not %nvvm < %s -arch=compute_75 --stamp-ir-version --cuda-core --symbol number=number 2>&1 | FileCheck %s --check-prefix=UNMANGLED

; BUFFER: out i32[10]
; LAUNCH: _Z6numberPi<<<2, 5>>>(out)
; EXPECT: out = iota

target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-i128:128:128-f32:32:32-f64:64:64-v16:16:16-v32:32:32-v64:64:64-v128:128:128-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

; CHECK: .visible .entry _Z6numberPi(
; UNMANGLED: number is mapped to number, which is not a kernel
define void @_Z6numberPi(i32* %out) {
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
!0 = !{void (i32*)* @_Z6numberPi, !"kernel", i32 1}
