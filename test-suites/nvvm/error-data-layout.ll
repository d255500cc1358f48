; Unlike llc, libnvvm does not take the data layout from the triple.
; RUN: not %nvvm < %s -arch=compute_75 --stamp-ir-version 2>&1 | FileCheck %s

; CHECK: {{Invalid or missing data layout|Data Layout string is empty}}
target triple = "nvptx64-nvidia-cuda"

define void @idle() {
  ret void
}
