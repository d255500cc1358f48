; Name tables give their length as the difference of two labels, which needs ISA 7.5.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 -mattr=+ptx75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 -mattr=+ptx75 | %ptxas-verify -arch=sm_75 -g %}
; RUN: %if llc-22 && ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 -mattr=+ptx74 | not %ptxas-verify -arch=sm_75 -g 2>&1 | FileCheck %s --check-prefix=OLDER %}

; LLVM 22 writes them whatever the ISA, unless the unit says "nameTableKind: None" as clang's do.
; OLDER: 'labels1 - labels2 expression in .section' requires PTX ISA .version 7.5

; CHECK: .section .debug_pubnames
; CHECK: .b32 [[END:.L__pubNames_end[0-9]+]]-[[START:.L__pubNames_start[0-9]+]]
; CHECK-NEXT: [[START]]:
; CHECK: [[END]]:
define ptx_kernel void @idle() !dbg !3 {
  ret void, !dbg !DILocation(line: 2, column: 1, scope: !3)
}

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C99, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "k.c", directory: "/src")
!3 = distinct !DISubprogram(name: "idle", file: !2, line: 1, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !1)
