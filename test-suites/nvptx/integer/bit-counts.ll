; Population, leading-zero and trailing-zero counts are right for zero too.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; BUFFER: out i64[3]
; LAUNCH: counts<<<1, 1>>>(u64 0x00000f0000000100, out)
; EXPECT: out = 5 20 8
; LAUNCH: counts<<<1, 1>>>(u64 0, out)
; EXPECT: out = 0 64 64

; CHECK-LABEL: .entry counts(
; CHECK-DAG: popc.b64 {{%r[0-9]+}}, [[X:%rd[0-9]+]];
; CHECK-DAG: clz.b64 {{%r[0-9]+}}, [[X]];
define ptx_kernel void @counts(i64 %x, ptr %out) {
  %ones = call i64 @llvm.ctpop.i64(i64 %x)
  %leading = call i64 @llvm.ctlz.i64(i64 %x, i1 false)
  %trailing = call i64 @llvm.cttz.i64(i64 %x, i1 false)
  store i64 %ones, ptr %out
  %out.1 = getelementptr i64, ptr %out, i32 1
  store i64 %leading, ptr %out.1
  %out.2 = getelementptr i64, ptr %out, i32 2
  store i64 %trailing, ptr %out.2
  ret void
}
