; PTX has no forward declaration of a variable, so globals that point at each other are refused.
; RUN: not --crash llc < %s -mtriple=nvptx64 -mcpu=sm_75 2>&1 | FileCheck %s

; CHECK: LLVM ERROR: Circular dependency found in global variable set
@ping = addrspace(1) global ptr addrspace(1) @pong
@pong = addrspace(1) global ptr addrspace(1) @ping
