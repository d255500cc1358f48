; A parameter held in a register has address class 2, and the register's name serves as its DWARF number.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 -mattr=+ptx63 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 -mattr=+ptx63 | %ptxas-verify -arch=sm_75 -g %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 -mattr=+ptx63 | %gpu-run %s -g %}

; BUFFER: out i32[1]
; LAUNCH: put<<<1, 1>>>(i32 7, out)
; EXPECT: out = 7

; CHECK: ld.param.b32 %r1, [put_param_0];
; CHECK: .section .debug_info
; CHECK: DW_TAG_formal_parameter
; CHECK-NEXT: .b8 2 // DW_AT_address_class
; DW_OP_regx, then "%r1" (0x257231) in ULEB128.
; CHECK-NEXT: .b8 5 // DW_AT_location
; CHECK-NEXT: .b8 144
; CHECK-NEXT: .b8 177
; CHECK-NEXT: .b8 228
; CHECK-NEXT: .b8 149
; CHECK-NEXT: .b8 1
define ptx_kernel void @put(i32 %value, ptr %out) !dbg !3 {
  #dbg_value(i32 %value, !4, !DIExpression(), !5)
  store i32 %value, ptr %out, !dbg !5
  ret void
}

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C99, file: !2, emissionKind: FullDebug, nameTableKind: None)
!2 = !DIFile(filename: "k.c", directory: "/src")
!3 = distinct !DISubprogram(name: "put", file: !2, line: 1, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !1)
!4 = !DILocalVariable(name: "value", arg: 1, scope: !3, type: !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed))
!5 = !DILocation(line: 2, scope: !3)
