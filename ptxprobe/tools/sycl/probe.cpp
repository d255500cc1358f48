// The program that ptxprobe builds to see that a SYCL compiler works, and what it makes of a
// work-group size in three dimensions.
#include <sycl/sycl.hpp>

int main() {
  sycl::queue().parallel_for(
      sycl::nd_range<3>({3, 5, 7}, {3, 5, 7}),
      [](sycl::nd_item<3>) [[sycl::reqd_work_group_size(3, 5, 7)]] {});
}
