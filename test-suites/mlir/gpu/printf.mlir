// gpu.printf calls vprintf, with a float widened to a double.
// RUN: mlir-opt %s --gpu-lower-to-nvvm-pipeline="cubin-chip=sm_75 cubin-features=+ptx63 \
// RUN:   cubin-format=isa" | %mlir-ptx > %t.ptx
// RUN: FileCheck %s < %t.ptx
// RUN: %if ptxas-sm_75 %{ %ptxas-verify -arch=sm_75 < %t.ptx %}
// RUN: %if gpu-sm_75 %{ %gpu-run %s < %t.ptx | FileCheck %s --check-prefix=PRINTED %}

// LAUNCH: report<<<1, 1>>>(i32 -7, f32 2.5)
// PRINTED: -7 and 2.50

// CHECK: .extern .func {{.*}} vprintf
// CHECK-LABEL: .entry report(
// CHECK: cvt.f64.f32
// CHECK: call.uni {{.*}}vprintf,
gpu.module @kernels {
  gpu.func @report(%whole: i32, %real: f32) kernel {
    gpu.printf "%d and %.2f\n", %whole, %real : i32, f32
    gpu.return
  }
}
