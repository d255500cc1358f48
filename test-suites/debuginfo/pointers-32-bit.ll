; With the 32-bit triple, the addresses in DWARF are four bytes wide.
; RUN: llc < %s -mtriple=nvptx -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-ptr32-sm_75 %{ llc < %s -mtriple=nvptx -mcpu=sm_75 | %ptxas-verify -arch=sm_75 -m32 -g %}

; CHECK: .address_size 32
; CHECK: .section .debug_info
; CHECK: .b8 4 // Address Size
; CHECK: DW_TAG_subprogram
; CHECK-NEXT: .b32 {{.L__func_begin[0-9]+}} // DW_AT_low_pc
; CHECK-NEXT: .b32 {{.L__func_end[0-9]+}} // DW_AT_high_pc
define ptx_kernel void @idle() !dbg !3 {
  ret void, !dbg !DILocation(line: 2, column: 1, scope: !3)
}

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C99, file: !2, emissionKind: FullDebug, nameTableKind: None)
!2 = !DIFile(filename: "k.c", directory: "/src")
!3 = distinct !DISubprogram(name: "idle", file: !2, line: 1, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !1)
