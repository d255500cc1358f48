// d = 2 * a @ b + c in each shape and type of nvcuda::wmma. Rows and columns have room to spare.
#include <mma.h>
using namespace nvcuda::wmma;

constexpr int PITCH = 128;

template <int M, int N, int K, class In, class Out, class A, class B, class Stored = In>
__device__ void product(const void *a, const void *b, const void *c, void *d) {
  fragment<matrix_a, M, N, K, In, A> left;
  fragment<matrix_b, M, N, K, In, B> right;
  fragment<accumulator, M, N, K, Out> total, addend;
  load_matrix_sync(left, (const Stored *)a, PITCH);
  load_matrix_sync(right, (const Stored *)b, PITCH);
  load_matrix_sync(addend, (const Out *)c, PITCH, mem_col_major);
  fill_fragment(total, Out(0));
  if constexpr (K == 128)
    bmma_sync(total, left, right, total);
  else
    mma_sync(total, left, right, total);
  for (int i = 0; i < total.num_elements; ++i)
    total.x[i] = total.x[i] + total.x[i] + addend.x[i];
  store_matrix_sync((Out *)d, total, PITCH, mem_row_major);
}

#define KERNEL(name, ...)                                                                          \
  extern "C" __global__ void name(const void *a, const void *b, const void *c, void *d) {          \
    product<__VA_ARGS__>(a, b, c, d);                                                              \
  }

KERNEL(m16n16k16_f16_f32_row_row, 16, 16, 16, half, float, row_major, row_major)
KERNEL(m32n8k16_f16_f16_col_col, 32, 8, 16, half, half, col_major, col_major)
KERNEL(m8n32k16_f16_f32_col_row, 8, 32, 16, half, float, col_major, row_major)
KERNEL(m8n32k16_bf16_f32_row_col, 8, 32, 16, __nv_bfloat16, float, row_major, col_major)
KERNEL(m16n16k8_tf32_f32_col_row, 16, 16, 8, precision::tf32, float, col_major, row_major, float)
KERNEL(m32n8k16_s8_s32_row_row, 32, 8, 16, signed char, int, row_major, row_major)
KERNEL(m16n16k16_u8_s32_col_col, 16, 16, 16, unsigned char, int, col_major, col_major)
KERNEL(m8n8k4_f64_f64_row_col, 8, 8, 4, double, double, row_major, col_major)
KERNEL(m8n8k32_s4_s32_row_col, 8, 8, 32, experimental::precision::s4, int, row_major, col_major, void)
KERNEL(m8n8k128_b1_s32_row_col, 8, 8, 128, experimental::precision::b1, int, row_major, col_major, void)
