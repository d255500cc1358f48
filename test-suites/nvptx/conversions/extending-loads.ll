; The extension of a loaded byte or short folds into the load.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; BUFFER: bytes u8[1] = 0x80
; BUFFER: shorts u16[1] = 0x8000
; BUFFER: out i32[2]
; LAUNCH: extend<<<1, 1>>>(bytes, shorts, out)
; EXPECT: out = -128 32768

; CHECK-LABEL: .entry extend(
; CHECK-DAG: ld.global.s8 [[SIGNED:%r[0-9]+]],
; CHECK-DAG: ld.global.b16 [[UNSIGNED:%r[0-9]+]],
; CHECK-DAG: st.global.b32 [{{%rd[0-9]+}}], [[SIGNED]];
; CHECK-DAG: st.global.b32 [{{%rd[0-9]+}}+4], [[UNSIGNED]];
define ptx_kernel void @extend(ptr %bytes, ptr %shorts, ptr %out) {
  %byte = load i8, ptr %bytes
  %short = load i16, ptr %shorts
  %signed = sext i8 %byte to i32
  %unsigned = zext i16 %short to i32
  store i32 %signed, ptr %out
  %out.1 = getelementptr i32, ptr %out, i32 1
  store i32 %unsigned, ptr %out.1
  ret void
}
