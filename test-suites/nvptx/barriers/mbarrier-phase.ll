; An mbarrier's phase completes with its last expected arrival, and not before.
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_80 | FileCheck %s
; RUN: %if ptxas-sm_80 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_80 | %ptxas-verify -arch=sm_80 %}
; RUN: %if gpu-sm_80 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_80 | %gpu-run %s %}

; BUFFER: out u8[2]
; LAUNCH: phases<<<1, 1>>>(out)
; EXPECT: out = 0 1

@barrier = internal addrspace(3) global i64 poison

; CHECK-LABEL: .entry phases(
; CHECK: mbarrier.init.shared.b64
; CHECK: mbarrier.arrive.shared.b64 [[STATE:%rd[0-9]+]],
; CHECK: mbarrier.test_wait.shared.b64 {{%p[0-9]+}}, [{{.*}}], [[STATE]];
define ptx_kernel void @phases(ptr %out) {
  call void @llvm.nvvm.mbarrier.init.shared(ptr addrspace(3) @barrier, i32 2)
  %first = call i64 @llvm.nvvm.mbarrier.arrive.shared(ptr addrspace(3) @barrier)
  %early = call i1 @llvm.nvvm.mbarrier.test.wait.shared(ptr addrspace(3) @barrier, i64 %first)
  %second = call i64 @llvm.nvvm.mbarrier.arrive.shared(ptr addrspace(3) @barrier)
  %late = call i1 @llvm.nvvm.mbarrier.test.wait.shared(ptr addrspace(3) @barrier, i64 %second)
  %a = zext i1 %early to i8
  %b = zext i1 %late to i8
  store i8 %a, ptr %out
  %out.1 = getelementptr i8, ptr %out, i32 1
  store i8 %b, ptr %out.1
  ret void
}
