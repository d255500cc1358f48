; Each source file gets its own number, and its .file stands outside every function as ptxas demands.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 -mattr=+ptx63 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 -mattr=+ptx63 | %ptxas-verify -arch=sm_75 -lineinfo %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 -mattr=+ptx63 | %gpu-run %s -lineinfo %}

; BUFFER: out i32[2]
; LAUNCH: put<<<1, 1>>>(out)
; EXPECT: out = 1 2

; CHECK-LABEL: .entry put(
; CHECK-NOT: .file
; CHECK: .loc [[SOURCE:[0-9]+]] 2 3
; CHECK-NOT: .file
; CHECK: .loc [[HEADER:[0-9]+]] 40 5
; CHECK-NOT: .file
; CHECK: {{^}}}
; CHECK-DAG: .file [[SOURCE]] "/src{{.+}}k.c"
; CHECK-DAG: .file [[HEADER]] "/my headers{{.+}}body.inc"
define ptx_kernel void @put(ptr %out) !dbg !3 {
  %second = getelementptr i32, ptr %out, i64 1
  store i32 1, ptr %out, !dbg !DILocation(line: 2, column: 3, scope: !3)
  store i32 2, ptr %second, !dbg !DILocation(line: 40, column: 5, scope: !4)
  ret void
}

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C99, file: !2, emissionKind: DebugDirectivesOnly)
!2 = !DIFile(filename: "k.c", directory: "/src")
!3 = distinct !DISubprogram(name: "put", file: !2, line: 1, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !1)
!4 = !DILexicalBlockFile(scope: !3, file: !DIFile(filename: "body.inc", directory: "/my headers"), discriminator: 0)
