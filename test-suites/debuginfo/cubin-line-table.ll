; The line table reaches the cubin, and a .loc is enough for that: -lineinfo is implied.
; REQUIRES: ptxas-sm_75
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas -arch=sm_75 - -o %t.lines -lineinfo
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas -arch=sm_75 - -o %t.plain
; RUN: FileCheck %s < %t.lines
; RUN: FileCheck %s < %t.plain

; CHECK: .debug_line
; CHECK: source.c
define ptx_kernel void @idle() !dbg !3 {
  ret void, !dbg !DILocation(line: 2, column: 1, scope: !3)
}

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C99, file: !2, emissionKind: DebugDirectivesOnly)
!2 = !DIFile(filename: "source.c", directory: "/src")
!3 = distinct !DISubprogram(name: "idle", file: !2, line: 1, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !1)
