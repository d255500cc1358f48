; Signed division of four bytes by -128 fails an assertion in SelectionDAG.
; Only a build with assertions shows it, and the built-in llc is one. XFAIL never accepts a crash.
; REQUIRES: llc-llvmlite && llc-22
; RUN: not --crash llc < %s -mtriple=nvptx64 -mcpu=sm_75 2>&1 | FileCheck %s

; CHECK: Constant index for EXTRACT_SUBVECTOR has an invalid size
define <4 x i8> @divide(<4 x i8> %bytes) {
  %quotients = sdiv <4 x i8> %bytes, splat (i8 -128)
  ret <4 x i8> %quotients
}
