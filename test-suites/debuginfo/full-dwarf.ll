; Full debug information marks the target and describes the unit and its kernel, with no ISA above that of the SM.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 -mattr=+ptx63 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 -mattr=+ptx63 | %ptxas-verify -arch=sm_75 -g %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 -mattr=+ptx63 | %gpu-run %s -g %}

; BUFFER: out i32[1]
; LAUNCH: put<<<1, 1>>>(out)
; EXPECT: out = 7

; CHECK: .version 6.3
; CHECK-NEXT: .target sm_75, debug
; CHECK-LABEL: .entry put(
; CHECK: [[BEGIN:.L__func_begin[0-9]+]]:
; CHECK: [[END:.L__func_end[0-9]+]]:
; CHECK: .section .debug_abbrev
; CHECK: .section .debug_info
; CHECK: .b32 .debug_abbrev
; CHECK-NEXT: .b8 8 // Address Size
; CHECK-NEXT: DW_TAG_compile_unit
; CHECK: .b32 .debug_line // DW_AT_stmt_list
; CHECK: DW_TAG_subprogram
; CHECK-NEXT: .b64 [[BEGIN]] // DW_AT_low_pc
; CHECK-NEXT: .b64 [[END]] // DW_AT_high_pc
; CHECK: .b8 11 // DW_AT_decl_line
define ptx_kernel void @put(ptr %out) !dbg !3 {
  store i32 7, ptr %out, !dbg !DILocation(line: 12, column: 3, scope: !3)
  ret void
}

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C99, file: !2, emissionKind: FullDebug, nameTableKind: None)
!2 = !DIFile(filename: "k.c", directory: "/src")
!3 = distinct !DISubprogram(name: "put", file: !2, line: 11, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !1)
