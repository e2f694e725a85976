#pragma once

#include "renderer/bench/report.hpp"

namespace volrender::loops {

struct Outcome {
  Report report;
  int wrong_forms = 0;
};

/// Marks each form of each experiment unrolled or not. With `use_gpu`, also checks it against the CPU and
/// times it.
Outcome run_experiments(bool use_gpu);

bool has_gpu();

}  // namespace volrender::loops
