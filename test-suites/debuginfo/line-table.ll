; A line table gives each statement a .loc, and needs neither DWARF nor an ISA above that of the SM.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 -mattr=+ptx63 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 -mattr=+ptx63 | %ptxas-verify -arch=sm_75 -lineinfo %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 -mattr=+ptx63 | %gpu-run %s -lineinfo %}

; BUFFER: x i32[2] = 5 0
; LAUNCH: triple<<<1, 1>>>(x)
; EXPECT: x = 5 15

; CHECK: .version 6.3
; CHECK-NEXT: .target sm_75{{$}}
; CHECK-LABEL: .entry triple(
; CHECK: .loc 1 2 11
; CHECK-NEXT: ld.global
; CHECK: .loc 1 3 12
; CHECK-NEXT: mul.lo
; CHECK: .loc 1 3 8
; CHECK-NEXT: st.global
; CHECK: .loc 1 4 1
; CHECK-NEXT: ret;
; CHECK: .file 1 "/src{{.+}}k.c"
define ptx_kernel void @triple(ptr addrspace(1) %x) !dbg !3 {
  %second = getelementptr i32, ptr addrspace(1) %x, i64 1
  %value = load i32, ptr addrspace(1) %x, !dbg !DILocation(line: 2, column: 11, scope: !3)
  %product = mul i32 %value, 3, !dbg !DILocation(line: 3, column: 12, scope: !3)
  store i32 %product, ptr addrspace(1) %second, !dbg !DILocation(line: 3, column: 8, scope: !3)
  ret void, !dbg !DILocation(line: 4, column: 1, scope: !3)
}

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C99, file: !2, emissionKind: DebugDirectivesOnly)
!2 = !DIFile(filename: "k.c", directory: "/src")
!3 = distinct !DISubprogram(name: "triple", file: !2, line: 1, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !1)
