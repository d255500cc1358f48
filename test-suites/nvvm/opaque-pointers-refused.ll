; For older SMs an opaque pointer is a parse error, even in a libnvvm that takes it for Blackwell.
; UNSUPPORTED: nvvm-opaque-sm_75
; RUN: not %nvvm < %s -arch=compute_75 --stamp-ir-version 2>&1 | FileCheck %s

target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-i128:128:128-f32:32:32-f64:64:64-v16:16:16-v32:32:32-v64:64:64-v128:128:128-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

; CHECK: parse expected type
define void @put(ptr %out) {
  store i32 7, ptr %out
  ret void
}
