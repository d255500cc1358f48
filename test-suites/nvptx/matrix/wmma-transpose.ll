; A half accumulator that is loaded by rows and stored by columns comes out transposed.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; BUFFER: in f16[256] = iota
; BUFFER: out f16[256]
; LAUNCH: transpose<<<1, 32>>>(in, out)
; EXPECT: out[0:16] = iota 0 16
; EXPECT: out[240:256] = iota 15 16

; CHECK-LABEL: .entry transpose(
; CHECK: wmma.load.c.sync.aligned.row.m16n16k16.global.f16
; CHECK: wmma.store.d.sync.aligned.col.m16n16k16.global.f16
define ptx_kernel void @transpose(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %c = call {<2 x half>, <2 x half>, <2 x half>, <2 x half>} @llvm.nvvm.wmma.m16n16k16.load.c.row.f16.p1(ptr addrspace(1) %in)
  %c0 = extractvalue {<2 x half>, <2 x half>, <2 x half>, <2 x half>} %c, 0
  %c1 = extractvalue {<2 x half>, <2 x half>, <2 x half>, <2 x half>} %c, 1
  %c2 = extractvalue {<2 x half>, <2 x half>, <2 x half>, <2 x half>} %c, 2
  %c3 = extractvalue {<2 x half>, <2 x half>, <2 x half>, <2 x half>} %c, 3
  call void @llvm.nvvm.wmma.m16n16k16.store.d.col.f16.p1(
      ptr addrspace(1) %out, <2 x half> %c0, <2 x half> %c1, <2 x half> %c2, <2 x half> %c3)
  ret void
}
