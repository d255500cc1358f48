; Variables on the stack have address class 6 and are located by their offset in the local depot.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 -mattr=+ptx63 -O0 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 -mattr=+ptx63 -O0 | %ptxas-verify -arch=sm_75 -g %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 -mattr=+ptx63 -O0 | %gpu-run %s -g %}

; BUFFER: out i32[1]
; LAUNCH: subtract<<<1, 1>>>(i32 9, i32 4, out)
; EXPECT: out = 5

; CHECK: .local .align 4 .b8 [[DEPOT:__local_depot[0-9]+]][8];
; CHECK: .section .debug_info
; CHECK: DW_TAG_variable
; CHECK-NEXT: .b8 6 // DW_AT_address_class
; DW_OP_addr is 3, and DW_OP_plus_uconst is 35.
; CHECK-NEXT: DW_AT_location
; CHECK-NEXT: .b8 3
; CHECK-NEXT: .b64 [[DEPOT]]
; CHECK: DW_TAG_variable
; CHECK-NEXT: .b8 6 // DW_AT_address_class
; CHECK: .b64 [[DEPOT]]
; CHECK-NEXT: .b8 35
; CHECK-NEXT: .b8 4
define ptx_kernel void @subtract(i32 %first, i32 %second, ptr %out) !dbg !3 {
  %a = alloca i32
  %b = alloca i32
  #dbg_declare(ptr %a, !DILocalVariable(name: "a", scope: !3, type: !4), !DIExpression(), !5)
  #dbg_declare(ptr %b, !DILocalVariable(name: "b", scope: !3, type: !4), !DIExpression(), !5)
  store volatile i32 %first, ptr %a, !dbg !5
  store volatile i32 %second, ptr %b, !dbg !5
  %left = load volatile i32, ptr %a
  %right = load volatile i32, ptr %b
  %difference = sub i32 %left, %right
  store i32 %difference, ptr %out
  ret void
}

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C99, file: !2, emissionKind: FullDebug, nameTableKind: None)
!2 = !DIFile(filename: "k.c", directory: "/src")
!3 = distinct !DISubprogram(name: "subtract", file: !2, line: 1, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !1)
!4 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!5 = !DILocation(line: 2, scope: !3)
