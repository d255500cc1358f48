; Reversing bits is brev, and reversing bytes is one prmt.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; BUFFER: out u32[2]
; LAUNCH: reverse<<<1, 1>>>(u32 0x01020380, out)
; EXPECT: out = 0x01c04080 0x80030201

; CHECK-LABEL: .entry reverse(
; CHECK-DAG: brev.b32 {{%r[0-9]+}}, [[X:%r[0-9]+]];
; CHECK-DAG: prmt.b32 {{%r[0-9]+}}, [[X]], 0, 0x123U;
define ptx_kernel void @reverse(i32 %x, ptr %out) {
  %bits = call i32 @llvm.bitreverse.i32(i32 %x)
  %bytes = call i32 @llvm.bswap.i32(i32 %x)
  store i32 %bits, ptr %out
  %out.1 = getelementptr i32, ptr %out, i32 1
  store i32 %bytes, ptr %out.1
  ret void
}
