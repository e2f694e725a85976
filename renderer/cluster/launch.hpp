#pragma once

#include <cstdlib>
#include <string_view>

namespace volrender {

/// Whether mpirun or srun started this process as one of several, unless VOLRENDER_MPI is 0.
inline bool is_one_of_several_ranks() {
  const auto has = [](const char* name, std::string_view unless) {
    const char* value = std::getenv(name);
    return value != nullptr && value != unless;
  };
  if (std::getenv("VOLRENDER_MPI") != nullptr && !has("VOLRENDER_MPI", "0")) return false;
  return has("OMPI_COMM_WORLD_SIZE", "1") || has("PMI_SIZE", "1") ||
         (has("PMIX_RANK", "") && has("SLURM_STEP_NUM_TASKS", "1"));
}

}  // namespace volrender
