// OpenCL's reqd_work_group_size stays metadata: it gives no .reqntid, so the GPU takes any block.
// RUN: clang -cc1 -triple nvptx64-nvidia-nvcl -target-cpu sm_75 -target-feature +ptx63 -emit-llvm %s -o - | FileCheck %s --check-prefix=IR
// RUN: clang -cc1 -triple nvptx64-nvidia-nvcl -target-cpu sm_75 -target-feature +ptx63 -O2 -S %s -o - | FileCheck %s
// RUN: %if ptxas-sm_75 %{ clang -cc1 -triple nvptx64-nvidia-nvcl -target-cpu sm_75 -target-feature +ptx63 -O2 -S %s -o - | %ptxas-verify -arch=sm_75 %}
// RUN: %if gpu-sm_75 %{ clang -cc1 -triple nvptx64-nvidia-nvcl -target-cpu sm_75 -target-feature +ptx63 -O2 -S %s -o - | %gpu-run %s %}

// LAUNCH: tiled<<<1, 5>>>()

// IR: define{{.*}} ptx_kernel void @tiled(){{.*}} !reqd_work_group_size [[SIZE:![0-9]+]]
// IR: [[SIZE]] = !{i32 8, i32 4, i32 1}
// CHECK-LABEL: .entry tiled(
// CHECK-NEXT: {
kernel __attribute__((reqd_work_group_size(8, 4, 1))) void tiled(void) {}
