; On Volta, a warp-wide match is one instruction.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_70 | FileCheck %s
; RUN: %if ptxas-sm_70 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_70 | %ptxas-verify -arch=sm_70 %}

; CHECK: match.any.sync.b32
define i32 @peers(i32 %value) {
  %mask = call i32 @llvm.nvvm.match.any.sync.i32(i32 -1, i32 %value)
  ret i32 %mask
}
