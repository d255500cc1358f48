; Each IR linkage of a function maps to its PTX linking directive.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}

; CHECK: .extern .func elsewhere
declare void @elsewhere()

; CHECK: {{^}}.func hidden()
define internal void @hidden() {
  ret void
}

; CHECK: .weak .func inlineable()
define linkonce_odr void @inlineable() {
  ret void
}

; CHECK: .weak .entry instantiated()
define weak_odr ptx_kernel void @instantiated() {
  ret void
}

; CHECK: .visible .func exported()
define void @exported() {
  call void @elsewhere()
  call void @hidden()
  call void @inlineable()
  ret void
}
