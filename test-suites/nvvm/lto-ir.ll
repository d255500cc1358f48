; -gen-lto gives LTO IR in place of PTX, which leaves nothing for ptxas to assemble.
; REQUIRES: nvvm-lto
; RUN: %nvvm < %s -arch=compute_75 --stamp-ir-version -gen-lto | FileCheck %s

; The container starts with the bytes ED 43 4E 7F, of which the middle two are letters.
; CHECK: {{^.?.?.?}}CN
; CHECK-NOT: .entry
target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-i128:128:128-f32:32:32-f64:64:64-v16:16:16-v32:32:32-v64:64:64-v128:128:128-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define void @put(i32* %out) {
  store i32 7, i32* %out
  ret void
}

!nvvm.annotations = !{!0}
!0 = !{void (i32*)* @put, !"kernel", i32 1}
