; A load of 128 bytes or more whose only use is a store is moved to that store, past a barrier.
; NVPTXLowerAggrCopies turns the pair into a loop of byte copies at the place of the store, whatever
; lies between them. The last RUN line shows it where no launch can run.
; XFAIL: *
; RUN: %if gpu-sm_75 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %gpu-run %s %}
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_75 | FileCheck %s

; The tile is read between two barriers, and cleared after them.
; BUFFER: out i32[32]
; LAUNCH: snapshot<<<1, 32>>>(out)
; EXPECT: out = iota

@tile = internal addrspace(3) global <32 x i32> poison, align 128

; CHECK-LABEL: .entry snapshot(
; CHECK: bar.sync 0;
; CHECK: ld.shared
; CHECK: bar.sync 1;
define ptx_kernel void @snapshot(ptr %out) {
entry:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %own = getelementptr i32, ptr addrspace(3) @tile, i32 %tid
  store i32 %tid, ptr addrspace(3) %own
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %words = load <32 x i32>, ptr addrspace(3) @tile
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 1)
  store i32 0, ptr addrspace(3) %own
  %first = icmp eq i32 %tid, 0
  br i1 %first, label %keep, label %done

keep:
  store <32 x i32> %words, ptr %out
  br label %done

done:
  ret void
}
