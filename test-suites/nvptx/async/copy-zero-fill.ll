; An asynchronous copy with a short source size fills the rest of its target with zeros.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_80 | FileCheck %s
; RUN: %if ptxas-sm_80 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_80 | %ptxas-verify -arch=sm_80 %}
; RUN: %if gpu-sm_80 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_80 | %gpu-run %s %}

; BUFFER: in i32[4] = 1 2 3 4
; BUFFER: out i32[4]
; LAUNCH: partial<<<1, 1>>>(in, i32 16, out)
; EXPECT: out = 1 2 3 4
; LAUNCH: partial<<<1, 1>>>(in, i32 8, out)
; EXPECT: out = 1 2 0 0

@tile = internal addrspace(3) global <4 x i32> poison

; CHECK-LABEL: .entry partial(
; CHECK: cp.async.ca.shared.global [{{.*}}], [{{%rd[0-9]+}}], 16, {{%r[0-9]+}};
; CHECK: cp.async.wait_all;
define ptx_kernel void @partial(ptr addrspace(1) %in, i32 %bytes, ptr %out) {
  call void @llvm.nvvm.cp.async.ca.shared.global.16.s(ptr addrspace(3) @tile, ptr addrspace(1) %in, i32 %bytes)
  call void @llvm.nvvm.cp.async.wait.all()
  %words = load <4 x i32>, ptr addrspace(3) @tile
  store <4 x i32> %words, ptr %out
  ret void
}
