; A dense switch becomes an indexed branch, with a range check for its default.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; BUFFER: out i32[6]
; LAUNCH: days<<<1, 6>>>(out)
; EXPECT: out = 31 28 33 30 35 -1

; CHECK-LABEL: .entry days(
; CHECK: setp.gt.u32 {{%p[0-9]+}}, {{%r[0-9]+}}, 4;
; CHECK: .branchtargets
; CHECK: brx.idx
define ptx_kernel void @days(ptr %out) {
entry:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  switch i32 %tid, label %done [i32 0, label %a  i32 1, label %b  i32 2, label %c
                                i32 3, label %d  i32 4, label %e]
a:
  br label %done
b:
  br label %done
c:
  br label %done
d:
  br label %done
e:
  br label %done
done:
  %value = phi i32 [31, %a], [28, %b], [33, %c], [30, %d], [35, %e], [-1, %entry]
  %out.tid = getelementptr i32, ptr %out, i32 %tid
  store i32 %value, ptr %out.tid
  ret void
}
