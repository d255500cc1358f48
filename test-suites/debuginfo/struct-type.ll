; The members of a structure are described with their offsets, which are those that the code uses.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 -mattr=+ptx63 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 -mattr=+ptx63 | %ptxas-verify -arch=sm_75 -g %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 -mattr=+ptx63 | %gpu-run %s -g %}

; BUFFER: out i64[1]
; LAUNCH: get<<<1, 1>>>(out)
; EXPECT: out = 99

; CHECK: ld.global.b64 %rd{{[0-9]+}}, [entry+8];
; CHECK: .section .debug_info
; CHECK: DW_TAG_structure_type
; CHECK-NEXT: .b8 16 // DW_AT_byte_size
; Each offset follows DW_OP_plus_uconst, 35.
; CHECK: DW_AT_data_member_location
; CHECK-NEXT: .b8 35
; CHECK-NEXT: .b8 0
; CHECK: DW_AT_data_member_location
; CHECK-NEXT: .b8 35
; CHECK-NEXT: .b8 8
@entry = addrspace(1) global { i8, i64 } { i8 1, i64 99 }, !dbg !4

define ptx_kernel void @get(ptr %out) !dbg !3 {
  %member = getelementptr { i8, i64 }, ptr addrspace(1) @entry, i32 0, i32 1
  %value = load i64, ptr addrspace(1) %member, !dbg !DILocation(line: 3, scope: !3)
  store i64 %value, ptr %out
  ret void
}

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C99, file: !2, emissionKind: FullDebug, nameTableKind: None, globals: !{!4})
!2 = !DIFile(filename: "k.c", directory: "/src")
!3 = distinct !DISubprogram(name: "get", file: !2, line: 2, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !1)
!4 = !DIGlobalVariableExpression(var: !5, expr: !DIExpression())
!5 = distinct !DIGlobalVariable(name: "entry", scope: !1, type: !6, isDefinition: true)
!6 = !DICompositeType(tag: DW_TAG_structure_type, size: 128, elements: !{!7, !8})
!7 = !DIDerivedType(tag: DW_TAG_member, name: "key", size: 8, baseType: !DIBasicType(name: "char", size: 8, encoding: DW_ATE_signed_char))
!8 = !DIDerivedType(tag: DW_TAG_member, name: "value", size: 64, offset: 64, baseType: !DIBasicType(name: "long", size: 64, encoding: DW_ATE_signed))
