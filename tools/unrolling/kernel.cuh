#pragma once

#include "tools/unrolling/experiment.hpp"

// Kernels have C names, by which they are found in the built code without a GPU.
#define LOOP_KERNEL(name, ...) \
  extern "C" __global__ void __launch_bounds__(block_threads) name(Job job) { __VA_ARGS__(job); }
#define KERNEL_AND_SYMBOL(name) name, #name

namespace volrender::loops {

__device__ inline int thread_index() { return blockIdx.x * block_threads + threadIdx.x; }

}  // namespace volrender::loops
