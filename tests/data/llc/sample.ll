; Something for every flag to change: alignments left to the data layout, a shared pointer, an
; fma, a division, a function with attributes of its own, and a name made from the file's.
@tile = addrspace(3) global [4 x i128] poison
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @start, ptr null }]

define void @start() unnamed_addr {
  ret void
}

define ptx_kernel void @"define"(ptr addrspace(1) dereferenceable(16) %out, i32 %i) {
  %slot = getelementptr i128, ptr addrspace(3) @tile, i32 %i
  %wide = load i128, ptr addrspace(3) %slot
  store i128 %wide, ptr addrspace(1) %out
  ret void
}

define range(i32 0, 9) i32 @floats(float %a, float %b) {
  %product = fmul float %a, %b
  %sum = fadd float %product, %a
  %quotient = fdiv float %sum, %b
  %whole = fptosi float %quotient to i32
  ret i32 %whole
}

define float @own(float %a) #0 {
  %sum = fadd float %a, %a
  ret float %sum
}

attributes #0 = { "denormal-fp-math-f32"="ieee" }
