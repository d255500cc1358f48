; PTX can alias only device functions, so an alias of a kernel is refused.
; RUN: not --crash llc < %s -mtriple=nvptx64 -mcpu=sm_75 2>&1 | FileCheck %s

; CHECK: LLVM ERROR: NVPTX aliasee must be a non-kernel function definition
@synonym = alias void (), ptr @original

define ptx_kernel void @original() {
  ret void
}
