; A struct's initialiser is laid out as little-endian bytes, with zeros for its padding.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; BUFFER: out u8[12]
; LAUNCH: dump<<<1, 12>>>(out)
; EXPECT: out = 1 0 3 2 0 0 0x80 0x3f 0 0x3c 0 0

; CHECK: .global .align 4 .b8 record[12] = {1, 0, 3, 2, 0, 0, 128, 63, 0, 60
@record = addrspace(1) global {i8, i16, float, half} {i8 1, i16 515, float 1.0, half 1.0}, align 4

define ptx_kernel void @dump(ptr %out) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %record.tid = getelementptr i8, ptr addrspace(1) @record, i32 %tid
  %byte = load i8, ptr addrspace(1) %record.tid
  %out.tid = getelementptr i8, ptr %out, i32 %tid
  store i8 %byte, ptr %out.tid
  ret void
}
