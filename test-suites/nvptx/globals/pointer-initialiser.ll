; An initialiser may point into a global that is defined later, which is then emitted first.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; BUFFER: out i32[1]
; LAUNCH: follow<<<1, 1>>>(out)
; EXPECT: out = 30

; CHECK: .b8 values[12] =
; CHECK: .u64 cursor = generic(values)+8;
@cursor = addrspace(1) global ptr getelementptr (i32, ptr addrspacecast (ptr addrspace(1) @values to ptr), i32 2)
@values = addrspace(1) global [3 x i32] [i32 10, i32 20, i32 30]

define ptx_kernel void @follow(ptr %out) {
  %pointer = load ptr, ptr addrspace(1) @cursor
  %value = load i32, ptr %pointer
  store i32 %value, ptr %out
  ret void
}
