// A texture is passed to a kernel as its 64-bit handle, not as a structure.
// RUN: clang -cc1 -triple nvptx64 -fcuda-is-device -target-cpu sm_75 -target-feature +ptx63 -emit-llvm %s -o - | FileCheck %s --check-prefix=IR
// RUN: clang -cc1 -triple nvptx64 -fcuda-is-device -target-cpu sm_75 -target-feature +ptx63 -O2 -S %s -o - | FileCheck %s
// RUN: %if ptxas-sm_75 %{ clang -cc1 -triple nvptx64 -fcuda-is-device -target-cpu sm_75 -target-feature +ptx63 -O2 -S %s -o - | %ptxas-verify -arch=sm_75 %}
// RUN: %if gpu-sm_75 %{ clang -cc1 -triple nvptx64 -fcuda-is-device -target-cpu sm_75 -target-feature +ptx63 -O2 -S %s -o - | %gpu-run %s %}

// BUFFER: pixels f32[8] = iota 10
// TEXTURE: image = pixels dims(4, 2)
// BUFFER: out f32[1]
// LAUNCH: sample<<<1, 1>>>(image, f32 2.5, f32 1.5, out)
// EXPECT: out = 16

#include "Inputs/keywords.h"

template <class T, int Dimensions, int Mode> struct __attribute__((device_builtin_texture_type)) texture {
  int description[8];
};

// IR: define{{.*}} ptx_kernel void @sample(i64
// CHECK-LABEL: .entry sample(
// CHECK-NEXT: .param .u64 sample_param_0
// CHECK: ld.param.b64 [[HANDLE:%rd[0-9]+]], [sample_param_0];
// CHECK: tex.2d.v4.f32.f32 {{.*}}[[HANDLE]],
extern "C" __global__ void sample(texture<float, 2, 0> image, float x, float y, float *out) {
  float red, green, blue, alpha;
  asm("tex.2d.v4.f32.f32 {%0, %1, %2, %3}, [%4, {%5, %6}];"
      : "=f"(red), "=f"(green), "=f"(blue), "=f"(alpha)
      : "l"(image), "f"(x), "f"(y));
  *out = red;
}
