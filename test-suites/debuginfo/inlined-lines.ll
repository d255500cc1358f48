; Inlined code carries the line of the callee, and the caller's lines resume after it.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 -mattr=+ptx70 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 -mattr=+ptx70 | %ptxas-verify -arch=sm_75 -lineinfo %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 -mattr=+ptx70 | %gpu-run %s -lineinfo %}

; BUFFER: x i32[1] = 6
; LAUNCH: apply<<<1, 1>>>(x)
; EXPECT: x = 36

; CHECK-LABEL: .entry apply(
; CHECK: .loc 1 11 3
; CHECK-NEXT: ld.global
; CHECK: .loc 1 2 12
; CHECK-NEXT: mul.lo
; CHECK: .loc 1 13 3
; CHECK-NEXT: st.global
define ptx_kernel void @apply(ptr addrspace(1) %x) !dbg !3 {
  %value = load i32, ptr addrspace(1) %x, !dbg !DILocation(line: 11, column: 3, scope: !3)
  %square = mul i32 %value, %value, !dbg !DILocation(line: 2, column: 12, scope: !4, inlinedAt: !5)
  store i32 %square, ptr addrspace(1) %x, !dbg !DILocation(line: 13, column: 3, scope: !3)
  ret void
}

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C99, file: !2, emissionKind: DebugDirectivesOnly)
!2 = !DIFile(filename: "k.c", directory: "/src")
!3 = distinct !DISubprogram(name: "apply", file: !2, line: 10, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !1)
!4 = distinct !DISubprogram(name: "square", file: !2, line: 1, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !1)
!5 = distinct !DILocation(line: 12, column: 7, scope: !3)
