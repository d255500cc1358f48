; st.bulk zeroes a run of shared memory, and nothing before it.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_100 | FileCheck %s
; RUN: %if ptxas-sm_100 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_100 | %ptxas-verify -arch=sm_100 %}
; RUN: %if gpu-sm_100 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_100 | %gpu-run %s %}

; BUFFER: data i32[4] = 1 2 3 4
; LAUNCH: clear<<<1, 1>>>(data, i32 2)
; EXPECT: data = 1 2 0 0

@tile = internal addrspace(3) global <4 x i32> poison

; The address is computed, because of known-bugs/bulk-store-to-variable.ptx.
; CHECK-LABEL: .entry clear(
; CHECK: st.bulk.shared::cta [{{%rd[0-9]+}}], {{.*}}, 0;
define ptx_kernel void @clear(ptr %data, i32 %first) {
  %before = load <4 x i32>, ptr %data
  store <4 x i32> %before, ptr addrspace(3) @tile
  %start = getelementptr i32, ptr addrspace(3) @tile, i32 %first
  call void @llvm.nvvm.st.bulk.shared.cta(ptr addrspace(3) %start, i64 8, i64 0)
  %after = load <4 x i32>, ptr addrspace(3) @tile
  store <4 x i32> %after, ptr %data
  ret void
}
