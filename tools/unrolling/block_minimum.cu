// The minimum of a block of 16x16 numbers in shared memory, with a barrier before each halving.
#include <algorithm>
#include <climits>

#include "tools/unrolling/kernel.cuh"

namespace volrender::loops {
namespace {

constexpr int input_count = 1 << 20;
constexpr int half = block_threads / 2;

enum class Counter { rolled, shifted, broken, counted, recursive };

__device__ void halve(int* values, int distance) {
  __syncthreads();
  if (threadIdx.x < distance) values[threadIdx.x] = min(values[threadIdx.x], values[threadIdx.x + distance]);
}

template <int distance>
__device__ void halve_from(int* values) {
  halve(values, distance);
  if constexpr (distance > 1) halve_from<distance / 2>(values);
}

template <Counter counter>
__device__ void reduce(const Job& job) {
  __shared__ int values[block_threads];
  values[threadIdx.x] = job.input[thread_index() & job.mask];
  if constexpr (counter == Counter::rolled) {
#pragma unroll 1
    for (int distance = half; distance > 0; distance >>= 1) halve(values, distance);
  } else if constexpr (counter == Counter::shifted) {
#pragma unroll
    for (int distance = half; distance > 0; distance >>= 1) halve(values, distance);
  } else if constexpr (counter == Counter::broken) {
#pragma unroll
    for (int i = 0; i < 16; ++i) {
      if ((half >> i) == 0) break;
      halve(values, half >> i);
    }
  } else if constexpr (counter == Counter::counted) {
#pragma unroll
    for (int i = 0; i < 16; ++i) {
      if ((half >> i) > 0) halve(values, half >> i);
    }
  } else {
    halve_from<half>(values);
  }
  if (threadIdx.x == 0) job.output[blockIdx.x] = values[0];
}

int expected_minimum(int block, int /*count*/) {
  int least = INT_MAX;
  for (int i = 0; i < block_threads; ++i)
    least = std::min(least, noise((block * block_threads + i) % input_count));
  return least;
}

}  // namespace

LOOP_KERNEL(minimum_rolled, reduce<Counter::rolled>)
LOOP_KERNEL(minimum_shifted, reduce<Counter::shifted>)
LOOP_KERNEL(minimum_broken, reduce<Counter::broken>)
LOOP_KERNEL(minimum_counted, reduce<Counter::counted>)
LOOP_KERNEL(minimum_template, reduce<Counter::recursive>)

Experiment block_minimum() {
  return {"block_minimum",
          "3. The minimum of a 16x16 block in shared memory",
          {{.forms = {{"rolled", KERNEL_AND_SYMBOL(minimum_rolled), Operation::barrier},
                      {"pragma, shifted counter", KERNEL_AND_SYMBOL(minimum_shifted), Operation::barrier},
                      {"pragma, break", KERNEL_AND_SYMBOL(minimum_broken), Operation::barrier},
                      {"pragma, counted with if", KERNEL_AND_SYMBOL(minimum_counted), Operation::barrier},
                      {"template", KERNEL_AND_SYMBOL(minimum_template), Operation::barrier}},
            .job = {.mask = input_count - 1},
            .blocks = 1 << 18,
            .outputs_per_block = 1,
            .input_count = input_count,
            .expected = expected_minimum}}};
}

}  // namespace volrender::loops
