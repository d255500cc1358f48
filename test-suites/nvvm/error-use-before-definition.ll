; The verifier refuses IR that parses but uses a value before its definition.
; RUN: not %nvvm < %s -arch=compute_75 --stamp-ir-version --verify 2>&1 | FileCheck %s

target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-i128:128:128-f32:32:32-f64:64:64-v16:16:16-v32:32:32-v64:64:64-v128:128:128-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

; CHECK: Instruction does not dominate all uses!
; CHECK-NEXT: %late = load i32
; CHECK: NVVM_ERROR_INVALID_IR
define void @put(i32* %out) {
  store i32 %late, i32* %out
  %late = load i32, i32* %out
  ret void
}
