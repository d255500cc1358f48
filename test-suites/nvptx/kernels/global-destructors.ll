; Global destructors become a fini kernel that calls the fini array from last to first.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; A loader normally builds the array. Here the module does, and each call appends a digit.
; BUFFER: out i32[1]
; LAUNCH: nvptx$device$fini<<<1, 1>>>()
; LAUNCH: read<<<1, 1>>>(out)
; EXPECT: out = 21

; CHECK-DAG: .u64 __fini_array_object_first_{{[0-9a-f]+}}_101 = first;
; CHECK-DAG: .u64 __fini_array_object_second_{{[0-9a-f]+}}_102 = second;
; CHECK-NOT: nvptx$device$init
; CHECK: .entry nvptx$device$fini()
; CHECK: .maxntid 1
; CHECK: call {{%rd[0-9]+}},
; CHECK: add.s64 {{%rd[0-9]+}}, {{%rd[0-9]+}}, -8;
@llvm.global_dtors = appending global [2 x {i32, ptr, ptr}] [
  {i32, ptr, ptr} {i32 101, ptr @first, ptr null}, {i32, ptr, ptr} {i32 102, ptr @second, ptr null}]
@array = addrspace(1) global [2 x ptr] [ptr @first, ptr @second]
@__fini_array_start = addrspace(1) global ptr addrspace(1) @array
@__fini_array_end = addrspace(1) global ptr addrspace(1) getelementptr (ptr, ptr addrspace(1) @array, i32 2)
@digits = addrspace(1) global i32 0

define void @first() {
  %old = load i32, ptr addrspace(1) @digits
  %shifted = mul i32 %old, 10
  %new = add i32 %shifted, 1
  store i32 %new, ptr addrspace(1) @digits
  ret void
}

define void @second() {
  store i32 2, ptr addrspace(1) @digits
  ret void
}

define ptx_kernel void @read(ptr %out) {
  %digits = load i32, ptr addrspace(1) @digits
  store i32 %digits, ptr %out
  ret void
}
