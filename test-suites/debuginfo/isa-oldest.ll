; Full DWARF without location lists or name tables assembles at ISA 3.2, the oldest that llc can write.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_30 -mattr=+ptx32 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_30 -mattr=+ptx32 | %ptxas-verify -arch=sm_75 -g %}

; CHECK: .version 3.2
; CHECK-NEXT: .target sm_30, debug
; CHECK: .loc 1 2 1
; CHECK: .section .debug_info
; CHECK: DW_TAG_subprogram
define ptx_kernel void @idle() !dbg !3 {
  ret void, !dbg !DILocation(line: 2, column: 1, scope: !3)
}

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C99, file: !2, emissionKind: FullDebug, nameTableKind: None)
!2 = !DIFile(filename: "k.c", directory: "/src")
!3 = distinct !DISubprogram(name: "idle", file: !2, line: 1, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !1)
