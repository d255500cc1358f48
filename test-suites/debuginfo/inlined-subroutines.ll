; Two levels of inlining give nested DWARF entries, each with the place of its call.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 -mattr=+ptx70 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 -mattr=+ptx70 | %ptxas-verify -arch=sm_75 -g %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 -mattr=+ptx70 | %gpu-run %s -g %}

; BUFFER: x i32[1] = 6
; LAUNCH: apply<<<1, 1>>>(x)
; EXPECT: x = 37

; CHECK: .section .debug_info
; CHECK-COUNT-2: .b8 1 // DW_AT_inline
; CHECK: DW_TAG_inlined_subroutine
; CHECK-NEXT: DW_AT_abstract_origin
; CHECK: .b8 21 // DW_AT_call_line
; CHECK-NEXT: .b8 8 // DW_AT_call_column
; CHECK-NEXT: DW_TAG_inlined_subroutine
; CHECK-NEXT: DW_AT_abstract_origin
; CHECK: .b8 11 // DW_AT_call_line
; CHECK-NEXT: .b8 10 // DW_AT_call_column
; CHECK-NEXT: End Of Children Mark
define ptx_kernel void @apply(ptr %x) !dbg !3 {
  %value = load i32, ptr %x, !dbg !DILocation(line: 21, column: 12, scope: !3)
  %square = mul i32 %value, %value, !dbg !DILocation(line: 2, column: 12, scope: !5, inlinedAt: !7)
  %odd = xor i32 %square, 1, !dbg !DILocation(line: 11, column: 20, scope: !4, inlinedAt: !6)
  store i32 %odd, ptr %x, !dbg !DILocation(line: 21, column: 6, scope: !3)
  ret void
}

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C99, file: !2, emissionKind: FullDebug, nameTableKind: None)
!2 = !DIFile(filename: "k.c", directory: "/src")
!3 = distinct !DISubprogram(name: "apply", file: !2, line: 20, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !1)
!4 = distinct !DISubprogram(name: "outer", file: !2, line: 10, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !1)
!5 = distinct !DISubprogram(name: "inner", file: !2, line: 1, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !1)
!6 = distinct !DILocation(line: 21, column: 8, scope: !3)
!7 = distinct !DILocation(line: 11, column: 10, scope: !4, inlinedAt: !6)
