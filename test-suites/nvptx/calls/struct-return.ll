; A returned struct is a byte array with each field at its padded offset.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; BUFFER: out i64[2]
; LAUNCH: caller<<<1, 1>>>(i64 0x500000007, out)
; EXPECT: out = 7 5

; CHECK-LABEL: .func (.param .align 8 .b8 func_retval0[16]) split(
; CHECK-DAG: st.param.b32 [func_retval0],
; CHECK-DAG: st.param.b64 [func_retval0+8],
define {i32, i64} @split(i64 %x) noinline {
  %low = trunc i64 %x to i32
  %high = lshr i64 %x, 32
  %one = insertvalue {i32, i64} poison, i32 %low, 0
  %both = insertvalue {i32, i64} %one, i64 %high, 1
  ret {i32, i64} %both
}

; CHECK-LABEL: .entry caller(
; CHECK: ld.param.b64 {{%rd[0-9]+}}, [retval0+8];
define ptx_kernel void @caller(i64 %x, ptr %out) {
  %parts = call {i32, i64} @split(i64 %x)
  %low = extractvalue {i32, i64} %parts, 0
  %high = extractvalue {i32, i64} %parts, 1
  %wide = zext i32 %low to i64
  store i64 %wide, ptr %out
  %out.1 = getelementptr i64, ptr %out, i32 1
  store i64 %high, ptr %out.1
  ret void
}
