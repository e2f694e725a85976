// A loop whose count is known only at run time, with bodies of several sizes.
#include <bit>
#include <cmath>

#include "tools/unrolling/kernel.cuh"

namespace volrender::loops {
namespace {

constexpr float growth = 1.00001F;  // Every multiply-add changes the result
constexpr int largest_factor = 16;

template <int body, int factor>
__device__ void grow(const Job& job) {
  float x = thread_index();
#pragma unroll factor
  for (int i = 0; i < job.count; ++i) {
#pragma unroll
    for (int k = 0; k < body; ++k) x = fmaf(x, job.factor, 1.0F);
  }
  job.output[thread_index()] = __float_as_int(x);
}

Trial trial_of(int body, std::vector<Form> forms) {
  const auto expected = [body](int thread, int count) {
    auto x = static_cast<float>(thread);
    for (int i = 0; i < count * body; ++i) x = std::fma(x, growth, 1.0F);
    return std::bit_cast<int>(x);
  };
  return {.name = "body of " + std::to_string(body),
          .forms = std::move(forms),
          .job = {.count = 16384 / body + 1, .factor = growth},
          .blocks = 4096,
          .expected = expected,
          .most_checked_count = 2 * largest_factor + 1};
}

}  // namespace

#define COUNTED_TRIAL(body)                                                                                \
  LOOP_KERNEL(counted_##body##_rolled, grow<body, 1>)                                                      \
  LOOP_KERNEL(counted_##body##_by_4, grow<body, 4>)                                                        \
  LOOP_KERNEL(counted_##body##_by_16, grow<body, largest_factor>)                                          \
  static Trial trial_##body() {                                                                            \
    return trial_of(                                                                                       \
        body, {{"rolled", KERNEL_AND_SYMBOL(counted_##body##_rolled), Operation::multiply_add, body},      \
               {"pragma x4", KERNEL_AND_SYMBOL(counted_##body##_by_4), Operation::multiply_add, body},     \
               {"pragma x16", KERNEL_AND_SYMBOL(counted_##body##_by_16), Operation::multiply_add, body}}); \
  }
COUNTED_TRIAL(1)
COUNTED_TRIAL(4)
COUNTED_TRIAL(16)
COUNTED_TRIAL(64)

Experiment counted_loop() {
  return {"counted_loop",
          "5. A run-time count, checked from 0 to 33, with bodies of 1 to 64 multiply-adds",
          {trial_1(), trial_4(), trial_16(), trial_64()}};
}

}  // namespace volrender::loops
