; The "debug" target implies -g, so ptxas refuses to optimise a module that has full DWARF.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 -O0 %}
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | not %ptxas-verify -arch=sm_75 -O3 2>&1 | FileCheck %s --check-prefix=REFUSED %}

; CHECK: .target sm_75, debug
; REFUSED: Optimized debugging not supported
define ptx_kernel void @idle() !dbg !3 {
  ret void, !dbg !DILocation(line: 2, column: 1, scope: !3)
}

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C99, file: !2, emissionKind: FullDebug, nameTableKind: None, isOptimized: true)
!2 = !DIFile(filename: "k.c", directory: "/src")
!3 = distinct !DISubprogram(name: "idle", file: !2, line: 1, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !1)
