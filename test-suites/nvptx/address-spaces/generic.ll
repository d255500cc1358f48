; A pointer that may be shared or global stays generic, and isspacep tells which it is.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; BUFFER: in i32[1] = 100
; BUFFER: out i32[2]
; LAUNCH: either<<<1, 1>>>(u8 1, in, out)
; EXPECT: out = 7 1
; LAUNCH: either<<<1, 1>>>(u8 0, in, out)
; EXPECT: out = 100 0

@cell = internal addrspace(3) global i32 poison

; CHECK-LABEL: .entry either(
; CHECK: cvta.shared.u64
; CHECK: selp.b64 [[POINTER:%rd[0-9]+]],
; CHECK-DAG: ld.b32 {{%r[0-9]+}}, [[[POINTER]]];
; CHECK-DAG: isspacep.shared {{%p[0-9]+}}, [[POINTER]];
define ptx_kernel void @either(i1 %use_shared, ptr %in, ptr %out) {
  store i32 7, ptr addrspace(3) @cell
  %pointer = select i1 %use_shared, ptr addrspacecast (ptr addrspace(3) @cell to ptr), ptr %in
  %value = load i32, ptr %pointer
  %is_shared = call i1 @llvm.nvvm.isspacep.shared(ptr %pointer)
  %flag = zext i1 %is_shared to i32
  store i32 %value, ptr %out
  %out.1 = getelementptr i32, ptr %out, i32 1
  store i32 %flag, ptr %out.1
  ret void
}
