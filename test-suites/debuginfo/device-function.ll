; A function that is really called has a subprogram of its own, beside a kernel that has no debug information.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 -mattr=+ptx63 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 -mattr=+ptx63 | %ptxas-verify -arch=sm_75 -g %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 -mattr=+ptx63 | %gpu-run %s -g %}

; BUFFER: x i32[1] = 6
; LAUNCH: apply<<<1, 1>>>(x)
; EXPECT: x = 36

; CHECK-LABEL: .func (.param .b32 func_retval0) square(
; CHECK: [[BEGIN:.L__func_begin[0-9]+]]:
; CHECK: .loc 1 2 12
define i32 @square(i32 %value) noinline !dbg !3 {
  %square = mul i32 %value, %value, !dbg !DILocation(line: 2, column: 12, scope: !3)
  ret i32 %square
}

; CHECK: .entry apply(
; CHECK-NOT: .loc
; CHECK: call.uni
; CHECK: Abbrev {{.+}} DW_TAG_subprogram
; CHECK-NEXT: .b64 [[BEGIN]] // DW_AT_low_pc
; CHECK-NOT: DW_TAG_subprogram
define ptx_kernel void @apply(ptr %x) {
  %value = load i32, ptr %x
  %square = call i32 @square(i32 %value)
  store i32 %square, ptr %x
  ret void
}

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C99, file: !2, emissionKind: FullDebug, nameTableKind: None)
!2 = !DIFile(filename: "k.c", directory: "/src")
!3 = distinct !DISubprogram(name: "square", file: !2, line: 1, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !1)
