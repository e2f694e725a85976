#pragma once

// What the CPU builds of the kernels offer to host code.

#include "kernels/jobs.hpp"

namespace volrender::cpu {

/// Draws the pixels from `low` up to `high`. `low` is a multiple of tile_alignment.
using DrawPixels = void (*)(const MarchParams& params, const glm::ivec2& low, const glm::ivec2& high);
inline constexpr int tile_alignment = 4;

/// The kernels for one instruction set.
struct Kernels {
  const char* name;
  glm::ivec2 tile;
  DrawPixels (*drawer)(const KernelChoice& choice);
  void (*run_row)(const LaneJob& job, int y, int z);
};

extern const Kernels scalar_kernels;
#ifdef __x86_64__
extern const Kernels avx2_kernels;
extern const Kernels avx512_kernels;
#endif

void run_row(const ItemJob& job, int y, int z);

}  // namespace volrender::cpu
