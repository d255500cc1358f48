; A shared array has address class 8, taken from its address space when its expression names none.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 -mattr=+ptx63 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 -mattr=+ptx63 | %ptxas-verify -arch=sm_75 -g %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 -mattr=+ptx63 | %gpu-run %s -g %}

; BUFFER: x i32[2] = 10 20
; LAUNCH: swap<<<1, 2>>>(x)
; EXPECT: x = 20 10

; CHECK: .shared .align 4 .b8 tile[8];
; CHECK: .section .debug_info
; CHECK: DW_TAG_variable
; CHECK: .b8 8 // DW_AT_address_class
; CHECK-NEXT: .b8 9 // DW_AT_location
; CHECK-NEXT: .b8 3
; CHECK-NEXT: .b64 tile
; CHECK-NEXT: DW_TAG_array_type
; CHECK: .b8 2 // DW_AT_count
@tile = addrspace(3) global [2 x i32] undef, align 4, !dbg !4

define ptx_kernel void @swap(ptr %x) !dbg !3 {
  %me = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %other = xor i32 %me, 1
  %element = getelementptr i32, ptr %x, i32 %me
  %mine = getelementptr i32, ptr addrspace(3) @tile, i32 %me
  %theirs = getelementptr i32, ptr addrspace(3) @tile, i32 %other
  %before = load i32, ptr %element
  store i32 %before, ptr addrspace(3) %mine, !dbg !DILocation(line: 3, scope: !3)
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %after = load i32, ptr addrspace(3) %theirs, !dbg !DILocation(line: 5, scope: !3)
  store i32 %after, ptr %element
  ret void
}

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C99, file: !2, emissionKind: FullDebug, nameTableKind: None, globals: !{!4})
!2 = !DIFile(filename: "k.c", directory: "/src")
!3 = distinct !DISubprogram(name: "swap", file: !2, line: 2, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !1)
!4 = !DIGlobalVariableExpression(var: !5, expr: !DIExpression())
!5 = distinct !DIGlobalVariable(name: "tile", scope: !1, type: !6, isDefinition: true)
!6 = !DICompositeType(tag: DW_TAG_array_type, baseType: !7, size: 64, elements: !{!DISubrange(count: 2)})
!7 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
