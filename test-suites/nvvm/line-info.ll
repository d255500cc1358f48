; -generate-line-info gives a line table and leaves the target free to be optimised.
; RUN: %nvvm < %s -arch=compute_75 --stamp-ir-version -generate-line-info | FileCheck %s
; RUN: %if ptxas-sm_75 %{ %nvvm < %s -arch=compute_75 --stamp-ir-version -generate-line-info | %ptxas-verify -arch=sm_75 -lineinfo %}
; RUN: %if gpu-sm_75 %{ %nvvm < %s -arch=compute_75 --stamp-ir-version -generate-line-info | %gpu-run %s -lineinfo %}

; BUFFER: out i32[1]
; LAUNCH: put<<<1, 1>>>(out)
; EXPECT: out = 7

target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-i128:128:128-f32:32:32-f64:64:64-v16:16:16-v32:32:32-v64:64:64-v128:128:128-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

; CHECK: .target sm_75{{$}}
; CHECK: .loc 1 12 3
; CHECK: .file 1 "/src{{.+}}k.c"
define void @put(i32* %out) !dbg !4 {
  store i32 7, i32* %out, !dbg !DILocation(line: 12, column: 3, scope: !4)
  ret void
}

!nvvm.annotations = !{!0}
!llvm.module.flags = !{!1}
!llvm.dbg.cu = !{!2}
!0 = !{void (i32*)* @put, !"kernel", i32 1}
!1 = !{i32 2, !"Debug Info Version", i32 3}
!2 = distinct !DICompileUnit(language: DW_LANG_C99, file: !3, emissionKind: DebugDirectivesOnly)
!3 = !DIFile(filename: "k.c", directory: "/src")
!4 = distinct !DISubprogram(name: "put", scope: !3, file: !3, line: 11, type: !DISubroutineType(types: !{null}), isDefinition: true, unit: !2)
