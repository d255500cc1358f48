; Shared memory cannot have an initial value, and one is refused rather than dropped.
; RUN: not --crash llc < %s -mtriple=nvptx64 -mcpu=sm_75 2>&1 | FileCheck %s

; CHECK: LLVM ERROR: initial value of 'counter' is not allowed in addrspace(3)
@counter = addrspace(3) global i32 1
