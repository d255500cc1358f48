; The address space that clang writes into the expression of a constant becomes address class 4, and leaves the location.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 -mattr=+ptx63 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 -mattr=+ptx63 | %ptxas-verify -arch=sm_75 -g %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 -mattr=+ptx63 | %gpu-run %s -g %}

; BUFFER: out i32[1]
; LAUNCH: get<<<1, 1>>>(out)
; EXPECT: out = 42

; CHECK: .const .align 4 .u32 answer = 42;
; CHECK: .section .debug_info
; CHECK: DW_TAG_variable
; CHECK: .b8 4 // DW_AT_address_class
; CHECK-NEXT: .b8 9 // DW_AT_location
; CHECK-NEXT: .b8 3
; CHECK-NEXT: .b64 answer
; CHECK-NEXT: DW_TAG_base_type
@answer = addrspace(4) externally_initialized global i32 42, !dbg !4

define ptx_kernel void @get(ptr %out) !dbg !3 {
  %value = load i32, ptr addrspace(4) @answer, !dbg !DILocation(line: 3, scope: !3)
  store i32 %value, ptr %out
  ret void
}

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C99, file: !2, emissionKind: FullDebug, nameTableKind: None, globals: !{!4})
!2 = !DIFile(filename: "k.c", directory: "/src")
!3 = distinct !DISubprogram(name: "get", file: !2, line: 2, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !1)
!4 = !DIGlobalVariableExpression(var: !5, expr: !DIExpression(DW_OP_constu, 4, DW_OP_swap, DW_OP_xderef))
!5 = distinct !DIGlobalVariable(name: "answer", scope: !1, type: !6, isDefinition: true)
!6 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
