// Each warp sorts 32 integers, one in each lane.
#include <algorithm>
#include <array>

#include "tools/unrolling/kernel.cuh"

namespace volrender::loops {
namespace {

constexpr int lanes = 32;
constexpr int input_count = 1 << 20;
constexpr int by_hand = 0;  // In place of a factor

__device__ int exchange(int value, int partner, bool keeps_smaller) {
  const int other = __shfl_sync(0xffffffffU, value, partner);
  return keeps_smaller ? min(value, other) : max(value, other);
}

__device__ int odd_even_pass(int value, int lane, int pass) {
  const bool is_left = (lane + pass) % 2 == 0;
  return exchange(value, min(max(is_left ? lane + 1 : lane - 1, 0), lanes - 1), is_left);
}

/// Within runs of 2^level lanes, which rise and fall by turns, compares lanes that are 2^bit apart.
__device__ int bitonic_pass(int value, int lane, int level, int bit) {
  return exchange(value, lane ^ (1 << bit), ((lane >> level) & 1) == ((lane >> bit) & 1));
}

#define TWICE(code) code code

template <int factor>
__device__ void odd_even(const Job& job) {
  const int lane = threadIdx.x % lanes;
  int value = job.input[thread_index() & job.mask];
  if constexpr (factor == by_hand) {
    TWICE(TWICE(TWICE(TWICE(value = odd_even_pass(odd_even_pass(value, lane, 0), lane, 1);))))
  } else {
#pragma unroll factor
    for (int pass = 0; pass < lanes; ++pass) value = odd_even_pass(value, lane, pass);
  }
  job.output[thread_index()] = value;
}

#define PASS(level, bit) value = bitonic_pass(value, lane, level, bit);

template <int factor>
__device__ void bitonic(const Job& job) {
  const int lane = threadIdx.x % lanes;
  int value = job.input[thread_index() & job.mask];
  if constexpr (factor == by_hand) {
    // clang-format off
    PASS(1, 0)
    PASS(2, 1) PASS(2, 0)
    PASS(3, 2) PASS(3, 1) PASS(3, 0)
    PASS(4, 3) PASS(4, 2) PASS(4, 1) PASS(4, 0)
    PASS(5, 4) PASS(5, 3) PASS(5, 2) PASS(5, 1) PASS(5, 0)
    // clang-format on
  } else {
#pragma unroll factor
    for (int level = 1; level <= 5; ++level) {
#pragma unroll factor
      for (int bit = level - 1; bit >= 0; --bit) PASS(level, bit)
    }
  }
  job.output[thread_index()] = value;
}

int expected_value(int thread, int /*count*/) {
  const int lane = thread % lanes;
  std::array<int, lanes> values{};
  for (int i = 0; i < lanes; ++i) values[i] = noise((thread - lane + i) % input_count);
  std::sort(values.begin(), values.end());
  return values[lane];
}

Trial trial_of(const char* name, std::vector<Form> forms) {
  for (Form& form : forms) form.marker = Operation::shuffle;
  return {.name = name,
          .forms = std::move(forms),
          .job = {.mask = input_count - 1},
          .blocks = 1 << 16,
          .input_count = input_count,
          .expected = expected_value};
}

}  // namespace

LOOP_KERNEL(odd_even_rolled, odd_even<1>)
LOOP_KERNEL(odd_even_pragma, odd_even<lanes>)
LOOP_KERNEL(odd_even_by_hand, odd_even<by_hand>)
LOOP_KERNEL(bitonic_rolled, bitonic<1>)
LOOP_KERNEL(bitonic_pragma, bitonic<5>)
LOOP_KERNEL(bitonic_by_hand, bitonic<by_hand>)

Experiment warp_sort() {
  return {"warp_sort",
          "6. A warp sorts 32 integers",
          {trial_of("odd-even", {{"rolled", KERNEL_AND_SYMBOL(odd_even_rolled)},
                                 {"pragma", KERNEL_AND_SYMBOL(odd_even_pragma)},
                                 {"by hand", KERNEL_AND_SYMBOL(odd_even_by_hand)}}),
           trial_of("bitonic", {{"rolled", KERNEL_AND_SYMBOL(bitonic_rolled)},
                                {"pragma", KERNEL_AND_SYMBOL(bitonic_pragma)},
                                {"by hand", KERNEL_AND_SYMBOL(bitonic_by_hand)}})}};
}

}  // namespace volrender::loops
