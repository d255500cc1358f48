; A variable that moves between registers needs a location list, whose label in .debug_loc needs ISA 7.0.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 -mattr=+ptx70 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 -mattr=+ptx70 | %ptxas-verify -arch=sm_75 -g %}
; RUN: %if llc-22 && ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 -mattr=+ptx65 | not %ptxas-verify -arch=sm_75 -g 2>&1 | FileCheck %s --check-prefix=OLDER %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 -mattr=+ptx70 | %gpu-run %s -g %}

; BUFFER: x i32[1] = 6
; LAUNCH: square<<<1, 1>>>(x)
; EXPECT: x = 36

; LLVM 22 writes the label whatever the ISA, even at 6.3, its default for sm_75.
; OLDER: 'Defining labels in .section' requires PTX ISA .version 7.0

; CHECK: .section .debug_loc
; CHECK: [[LIST:.L__debug_loc[0-9]+]]:
; CHECK: .section .debug_info
; CHECK: DW_TAG_variable
; CHECK-NEXT: .b32 [[LIST]] // DW_AT_location
define ptx_kernel void @square(ptr %x) !dbg !3 {
  %value = load i32, ptr %x, !dbg !5
  #dbg_value(i32 %value, !4, !DIExpression(), !5)
  %square = mul i32 %value, %value, !dbg !DILocation(line: 3, scope: !3)
  #dbg_value(i32 %square, !4, !DIExpression(), !5)
  store i32 %square, ptr %x, !dbg !DILocation(line: 4, scope: !3)
  ret void
}

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C99, file: !2, emissionKind: FullDebug, nameTableKind: None)
!2 = !DIFile(filename: "k.c", directory: "/src")
!3 = distinct !DISubprogram(name: "square", file: !2, line: 1, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !1)
!4 = !DILocalVariable(name: "v", scope: !3, type: !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed))
!5 = !DILocation(line: 2, scope: !3)
