; An intrinsic that the SM lacks stops the back end, which names it, rather than reaching ptxas.
; RUN: not --crash llc < %s -mtriple=nvptx64 -mcpu=sm_75 2>&1 | FileCheck %s

; CHECK: LLVM ERROR: Cannot select: intrinsic %llvm.nvvm.redux.sync.add
define i32 @sum(i32 %x) {
  %sum = call i32 @llvm.nvvm.redux.sync.add(i32 %x, i32 -1)
  ret i32 %sum
}
