; An unsigned multiplication overflows exactly when its high half is not zero.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; BUFFER: out u64[2]
; LAUNCH: checked<<<1, 1>>>(u64 0x100000000, u64 0xffffffff, out)
; EXPECT: out = 0xffffffff00000000 0
; LAUNCH: checked<<<1, 1>>>(u64 0x100000000, u64 0x100000001, out)
; EXPECT: out = 0x100000000 1

; As signed numbers, the first product would have a high half and the second none.
; LAUNCH: checked<<<1, 1>>>(u64 0x8000000000000000, u64 1, out)
; EXPECT: out = 0x8000000000000000 0
; LAUNCH: checked<<<1, 1>>>(u64 0xffffffffffffffff, u64 0xffffffffffffffff, out)
; EXPECT: out = 1 1

; CHECK-LABEL: .entry checked(
; CHECK: mul.hi.u64 [[HIGH:%rd[0-9]+]],
; CHECK: setp.ne.b64 {{%p[0-9]+}}, [[HIGH]], 0;
define ptx_kernel void @checked(i64 %a, i64 %b, ptr %out) {
  %result = call {i64, i1} @llvm.umul.with.overflow.i64(i64 %a, i64 %b)
  %product = extractvalue {i64, i1} %result, 0
  %overflow = extractvalue {i64, i1} %result, 1
  %flag = zext i1 %overflow to i64
  store i64 %product, ptr %out
  %out.1 = getelementptr i64, ptr %out, i32 1
  store i64 %flag, ptr %out.1
  ret void
}
