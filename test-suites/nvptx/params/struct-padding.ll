; A struct passed to a kernel by value is a byte array with the struct's padding and alignment.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; The 0xee bytes are padding, and must not reach the sum 1 + 0x0200 + 0x030000.
; BUFFER: out u64[1]
; LAUNCH: sum<<<1, 1>>>(u8[16] 1 0xee 0 2 0xee 0xee 0xee 0xee 0 0 3 0 0 0 0 0, out)
; EXPECT: out = 0x030201

; CHECK-LABEL: .entry sum(
; CHECK-NEXT: .param .align 8 .b8 sum_param_0[16],
; CHECK-DAG: ld.param.b8 {{.*}}, [sum_param_0];
; CHECK-DAG: ld.param.b16 {{.*}}, [sum_param_0+2];
; CHECK-DAG: ld.param.b64 {{%rd[0-9]+}}, [sum_param_0+8];
define ptx_kernel void @sum({i8, i16, i64} %fields, ptr %out) {
  %byte = extractvalue {i8, i16, i64} %fields, 0
  %short = extractvalue {i8, i16, i64} %fields, 1
  %long = extractvalue {i8, i16, i64} %fields, 2
  %a = zext i8 %byte to i64
  %b = zext i16 %short to i64
  %ab = add i64 %a, %b
  %sum = add i64 %ab, %long
  store i64 %sum, ptr %out
  ret void
}
