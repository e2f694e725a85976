#pragma once

// Passes are the work that light needs beside the march. Each runs `run_item` for every point of an extent,
// in any order, with scalar lanes. They are compiled apart from the marcher.

#include <variant>

#include "kernels/passes/diffuse_jobs.hpp"
#include "kernels/passes/picture_jobs.hpp"
#include "kernels/passes/trace_jobs.hpp"

namespace volrender {

struct Pass {
  std::variant<ClearJob, PhotonJob, DiffuseJob, ShrinkJob, EnlargeJob, ScreenJob, SpotJob, FinishJob,
               MajorantJob, ClearanceJob, TraceJob>
      job;
};

}  // namespace volrender
