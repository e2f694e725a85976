#pragma once

// What the CUDA files offer to host code.

#include "kernels/jobs.hpp"

namespace volrender::cuda {

/// The kernel takes a MarchParams. Its blocks are (32, tiles across, tiles down) threads.
using MarchKernel = const void*;

/// Whether the kernel needs dynamic shared memory for the first channel's transfer table.
constexpr bool keeps_table(Kind kind, Style style) { return kind <= Kind::starlit && !is_plain(style); }

inline constexpr int most_block_threads = 512;
inline constexpr glm::ivec2 warp_pixels{8, 4};

MarchKernel plain_light_kernel(const KernelChoice& choice);  ///< Kind::unlit and Kind::headlit
MarchKernel star_kernel(const KernelChoice& choice);         ///< Kind::starlit and Kind::nebula
MarchKernel other_kernel(const KernelChoice& choice);

/// Start a job on the default stream.
void launch(const ItemJob& job);
void launch(const LaneJob& job);

}  // namespace volrender::cuda
