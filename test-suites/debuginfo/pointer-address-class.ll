; A pointer type carries the address class of what it points to, apart from that of the pointer itself.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 -mattr=+ptx63 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 -mattr=+ptx63 | %ptxas-verify -arch=sm_75 -g %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 -mattr=+ptx63 | %gpu-run %s -g %}

; BUFFER: out i32[1]
; LAUNCH: put<<<1, 1>>>(out)
; EXPECT: out = 7

; CHECK: .section .debug_info
; CHECK: DW_TAG_formal_parameter
; CHECK-NEXT: .b8 2 // DW_AT_address_class
; CHECK: DW_TAG_pointer_type
; CHECK-NEXT: DW_AT_type
; CHECK-NEXT: .b32 5 // DW_AT_address_class
define ptx_kernel void @put(ptr addrspace(1) %out) !dbg !3 {
  #dbg_value(ptr addrspace(1) %out, !4, !DIExpression(), !7)
  store i32 7, ptr addrspace(1) %out, !dbg !7
  ret void
}

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C99, file: !2, emissionKind: FullDebug, nameTableKind: None)
!2 = !DIFile(filename: "k.c", directory: "/src")
!3 = distinct !DISubprogram(name: "put", file: !2, line: 1, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !1)
!4 = !DILocalVariable(name: "out", arg: 1, scope: !3, type: !5)
!5 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !6, size: 64, dwarfAddressSpace: 5)
!6 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!7 = !DILocation(line: 2, scope: !3)
