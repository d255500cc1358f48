; Threads leave a loop after different numbers of turns, and its "do not unroll" hint reaches ptxas.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s
; RUN: %if ptxas-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify -arch=sm_75 %}
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}

; Thread t adds up 0 to t.
; BUFFER: out i32[6]
; LAUNCH: triangular<<<1, 6>>>(out)
; EXPECT: out = 0 1 3 6 10 15

; CHECK-LABEL: .entry triangular(
; CHECK: [[LOOP:\$L__BB0_[0-9]+]]:
; CHECK: .pragma "nounroll";
; CHECK: @{{%p[0-9]+}} bra [[LOOP]];
define ptx_kernel void @triangular(ptr %out) {
entry:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %before = phi i32 [0, %entry], [%sum, %loop]
  %sum = add i32 %before, %i
  %next = add i32 %i, 1
  %more = icmp ult i32 %i, %tid
  br i1 %more, label %loop, label %done, !llvm.loop !0
done:
  %out.tid = getelementptr i32, ptr %out, i32 %tid
  store i32 %sum, ptr %out.tid
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.disable"}
