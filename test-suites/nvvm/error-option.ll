; An option or an SM that libnvvm does not know is an error that names it.
; RUN: not %nvvm < %s -arch=compute_75 --stamp-ir-version -faster 2>&1 | FileCheck %s --check-prefix=OPTION
; RUN: not %nvvm < %s -arch=compute_74 --stamp-ir-version 2>&1 | FileCheck %s --check-prefix=ARCH

; OPTION: -faster is an unsupported option
; ARCH: -arch=compute_74 is an unsupported option
target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-i128:128:128-f32:32:32-f64:64:64-v16:16:16-v32:32:32-v64:64:64-v128:128:128-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define void @put(i32* %out) {
  store i32 7, i32* %out
  ret void
}

!nvvm.annotations = !{!0}
!0 = !{void (i32*)* @put, !"kernel", i32 1}
