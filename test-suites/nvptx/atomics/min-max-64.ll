; 64-bit atomic minimum and maximum respect signedness.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; BUFFER: in i64[4] = 5 -3 0x100000000 -9
; BUFFER: least i64[1] = 0
; BUFFER: greatest i64[1] = 0
; LAUNCH: extremes<<<1, 4>>>(in, least, greatest)
; EXPECT: least = -9
; EXPECT: greatest = -3

; CHECK-LABEL: .entry extremes(
; CHECK: atom.{{.*}}global.min.s64
; CHECK: atom.{{.*}}global.max.u64
define ptx_kernel void @extremes(ptr %in, ptr %least, ptr %greatest) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %in.tid = getelementptr i64, ptr %in, i32 %tid
  %x = load i64, ptr %in.tid
  atomicrmw min ptr %least, i64 %x monotonic
  atomicrmw umax ptr %greatest, i64 %x monotonic
  ret void
}
