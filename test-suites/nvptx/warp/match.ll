; match.any groups the lanes of a partial warp by all 64 bits of their keys.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; BUFFER: keys u64[4] = 7 0x100000007 7 9
; BUFFER: out u32[4]
; LAUNCH: group<<<1, 4>>>(keys, out)
; EXPECT: out = 5 2 5 8

; CHECK-LABEL: .entry group(
; CHECK: match.any.sync.b64 {{%r[0-9]+}}, {{%rd[0-9]+}}, 15;
define ptx_kernel void @group(ptr %keys, ptr %out) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %keys.tid = getelementptr i64, ptr %keys, i32 %tid
  %key = load i64, ptr %keys.tid
  %peers = call i32 @llvm.nvvm.match.any.sync.i64(i32 15, i64 %key)
  %out.tid = getelementptr i32, ptr %out, i32 %tid
  store i32 %peers, ptr %out.tid
  ret void
}
